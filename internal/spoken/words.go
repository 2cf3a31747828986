// Package spoken reads words, numbers and durations as people say and type them, and says them back.
package spoken

import (
	"regexp"
	"slices"
	"strings"
)

// A Reading says how far a text has come towards a request. It decides how soon a turn may end.
type Reading int

// The readings, from the least sure.
const (
	// Unknown may be a fragment, a request in free words, or talk between people.
	Unknown Reading = iota
	// Request is meant for an assistant, and more may follow.
	Request
	// Question is a whole question, which a model will answer.
	Question
	// Cautious is a direct command that must wait out the pause: it lacks a detail, has many targets, or asks first.
	Cautious
	// Consent and Refusal answer an approval. They wait out the pause too.
	Consent
	Refusal
	// Command is a whole direct command that only reads, or can be undone.
	Command
	// Stop asks for silence.
	Stop
)

// An Outlook says how a text may go on and become a direct command.
type Outlook struct {
	// Next holds the words that a phrasing or a known name has there.
	Next Set
	// Open says that a slot may take some other word.
	Open bool
}

const lowerCase = "abcdefghijklmnopqrstuvwxyz"

var (
	word      = regexp.MustCompile(`(?:\B-)?(?:\d+(?:[.,:/]\d+)*|\B\.\d+)(?:(?:st|nd|rd|th)\b)?|[\pL\pM]+(?:'\pL+)*|[%+]`)
	thousands = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)
	symbols   = strings.NewReplacer("’", "'", "‘", "'", "&", " and ", "½", " 1/2", "¼", " 1/4", "¾", " 3/4")

	contractions = map[string][]string{
		"what's": {"what", "is"}, "whats": {"what", "is"}, "it's": {"it", "is"}, "that's": {"that", "is"},
		"how's": {"how", "is"}, "hows": {"how", "is"}, "when's": {"when", "is"}, "where's": {"where", "is"}, "who's": {"who", "is"},
		"i'd": {"i", "would"}, "i'm": {"i", "am"}, "i've": {"i", "have"}, "let's": {"let", "us"}, "lets": {"let", "us"},
		"don't": {"do", "not"}, "dont": {"do", "not"}, "todays": {"today's"}, "tomorrows": {"tomorrow's"},
	}
)

// Words splits a text into lower-case words and numbers, without punctuation or the common contractions.
func Words(text string) []string {
	if _, contracted := contractions[text]; !contracted && text != "" && strings.Trim(text, lowerCase) == "" {
		return []string{text} // Phrasings are compiled a word at a time, at every start.
	}
	var words []string
	for _, found := range word.FindAllString(strings.ToLower(symbols.Replace(text)), -1) {
		switch long, contracted := contractions[found]; {
		case contracted:
			words = append(words, long...)
		case thousands.MatchString(found):
			words = append(words, strings.ReplaceAll(found, ",", ""))
		default:
			words = append(words, found)
		}
	}
	return words
}

// A Set is a set of words.
type Set map[string]bool

// SetOf takes words separated by spaces.
func SetOf(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// functional words hold a sentence together, and so name nothing.
var functional = SetOf(`a an the my our your his her their its this that these those some any all every each both no another other
	i me you we us it he she they them there here to for of on in at by with from off out up down about into over near as
	and or but if when then than so not never yes what how why who which where is are am was were be been do does did has have had
	can could will would should may please thanks now just like`)

// IsName reports whether the words could be the whole name of a place or a thing: none is a number, or a word such as "the" or "if".
func IsName(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return functional[word] || IsNumeral(word) })
}
