package memory

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/spoken"
	"jarvis/memory/index"
	"jarvis/memory/vault"
)

const (
	mostFacts, mostPassages = 5, 3
	// sure is the relevance from which a hit needs none of the request's words.
	sure = 0.7
)

var (
	aboutFiles = regexp.MustCompile(`(?i)\b(documents?|docs?|docx|files?|pdfs?|paperwork|(my|our|the) (\pL+ )?(contract|lease|manual|invoice|policy|report|receipt|statement|agreement)s?|document[oi])\b`)
	aboutTalk  = regexp.MustCompile(`(?i)\b(did|have|had|were) (i|we|you)\b|\b(i|we|you) (said|told|mentioned|asked|discussed|talked|decided)\b|\b(my|our|remember|conversations?|earlier|yesterday|ago|last time)\b`)
	ofOwn      = regexp.MustCompile(`(?i)\b(my|our|(did|do|am|was) (i|we))\b`)
	smallTalk  = spoken.SetOf("tell say said ask check know give get show think want need really don't last once more again answer")
	aboutNotes = regexp.MustCompile(`(?i)\b(notes?|vault|journal|diary|wrote|write down|written down)\b`)
)

// A Memory is all that JARVIS can look up about its owner.
type Memory struct {
	Facts   *Facts
	Journal *Journal
	Index   *index.Index
	Now     func() time.Time
	// IsOff says whether the owner has switched a skill off.
	IsOff func(skill string) bool
	// IsSecret says whether a text speaks of a password.
	IsSecret func(text string) bool
}

// Search returns the best hits among the paths that keep allows, down to the least relevance.
func (m *Memory) Search(ctx context.Context, text string, least float64, most int, keep func(path string) bool) ([]index.Hit, error) {
	hits, err := m.Index.Search(ctx, index.Query{Text: text, Now: m.Now(), Limit: 2 * most, Keep: keep})
	hits = slices.DeleteFunc(hits, func(hit index.Hit) bool { return hit.Relevance < least })
	return hits[:min(len(hits), most)], err
}

// Recall returns the passages that bear on a request, which is seldom any. With an error, it still has what could be read.
func (m *Memory) Recall(ctx context.Context, request string) (passages string, _ tool.Marks, _ error) {
	if m.IsOff(Skill) {
		return "", 0, nil
	}
	var facts []string
	var failure error
	var finding sync.WaitGroup
	finding.Go(func() { facts, failure = m.Facts.Like(ctx, request) })
	notes, files, talk := !m.IsOff(NotesSkill), aboutFiles.MatchString(request), aboutTalk.MatchString(request)
	asked, least := files || aboutNotes.MatchString(request), index.Relevant
	if asked {
		least = index.Related
	}
	hits, err := m.Search(ctx, request, least, mostPassages, func(path string) bool {
		if InJournal(path) {
			return talk
		}
		return notes && path != FactsNote && (files || !IsDocument(path)) && !vault.IsTemplate(path)
	})
	finding.Wait()
	lines, marks := Passages(slices.DeleteFunc(hits, func(hit index.Hit) bool {
		// A conversation may hold what a fact has since corrected.
		return facts != nil && InJournal(hit.Path) || !asked && (hit.Marks&tool.Untrusted != 0 || !bearsOn(request, hit))
	}))
	if facts != nil {
		lines = slices.Insert(lines, 0, FactsPassage(facts, mostFacts))
	}
	return strings.Join(lines, "\n"), marks, cmp.Or(failure, err)
}

// bearsOn is the further test of a hit that nobody asked for, since any long note has the word or two of a bit of small talk.
func bearsOn(request string, hit index.Hit) bool {
	wanted := slices.DeleteFunc(Terms(request), func(term string) bool { return smallTalk[term] })
	title := Terms(vault.Title(hit.Path))
	shared := len(wanted) - len(without(wanted, append(Terms(hit.Snippet), title...)))
	switch {
	case len(Terms(hit.Snippet)) < 3:
		return false
	case Covers(wanted, title), ofOwn.MatchString(request) && len(wanted) > 0:
		return true
	}
	return shared >= 2 && 2*shared >= len(wanted) || len(wanted) >= 2 && hit.Relevance >= sure
}

// FactsPassage quotes the first few facts, which are in the owner's words.
func FactsPassage(facts []string, most int) string {
	var quoted []string
	for _, fact := range facts[:min(len(facts), most)] {
		quoted = append(quoted, "“"+tool.Shorten(fact, 2*MaxFact)+"”")
	}
	return Passage(FactsNote, strings.Join(quoted, " "))
}
