package lists

import (
	"slices"
	"strings"
	"time"

	"jarvis/internal/spoken"
)

var (
	// notTitles describe a list without naming it, or name one that isn't kept here.
	notTitles = spoken.SetOf(`list lists new fresh current last first next previous following whole entire complete specific open available
		today today's tomorrow tomorrow's yesterday week week's item items everything anything something add remove delete show read
		reminder reminders alarm alarms timer timers play contact contacts mailing email calendar linked python species numbered bulleted sorted ingredient ingredients`)
	// notInItems make the words a condition, a correction or another command.
	notInItems = spoken.SetOf("list lists if unless not no when but except instead reminders please add remove delete erase item items")
	// notFirst point at something instead of naming it, and notLast belong to the command.
	notFirst = spoken.SetOf(`this that these those it them something anything everything all every to on in from off of and or
		away out down up is are i you me there what also last first`)
	notLast = spoken.SetOf("to on in from of and or the my a an off is are be too also")
	// notGoods run out, and no shop has them.
	notGoods = spoken.SetOf("time luck ideas options money cash patience breath town work office danger order control space room energy range here stock")
	// notGoodsFirst begin an order or a farewell.
	notGoodsFirst = spoken.SetOf("go come get check show read tell turn switch set play put make call send open close start stop let see good goodnight goodbye bye thank")
	articles      = spoken.SetOf("a an the some more")
)

func title(words []string, _ time.Time) (any, bool) {
	return strings.Join(words, " "), len(words) <= 3 && spoken.IsName(words) && !slices.ContainsFunc(words, func(word string) bool { return notTitles[word] })
}

// description picks a list out as the owner would: "notes from last week".
func description(words []string, _ time.Time) (any, bool) {
	return strings.Join(words, " "), len(words) <= 6 && spoken.IsName(words[:1]) && spoken.IsName(words[len(words)-1:]) &&
		!slices.ContainsFunc(words, func(word string) bool { return notInItems[word] || word == "and" })
}

func item(words []string, _ time.Time) (any, bool) {
	for len(words) > 1 && articles[words[0]] {
		words = words[1:]
	}
	return strings.Join(words, " "), !notFirst[words[0]] && !notLast[words[len(words)-1]] && !articles[words[0]] &&
		!slices.ContainsFunc(words, func(word string) bool { return notInItems[word] })
}

// goods are items plain enough to be taken where no list is named: "flour and brown sugar".
func goods(words []string, now time.Time) (any, bool) {
	for part := range strings.SplitSeq(strings.Join(words, " "), " and ") {
		name := slices.DeleteFunc(strings.Fields(part), func(word string) bool { return articles[word] })
		if len(name) == 0 || len(name) > 3 || notGoodsFirst[name[0]] || !spoken.IsName(name) || slices.ContainsFunc(name, func(word string) bool { return notGoods[word] }) {
			return nil, false
		}
	}
	return item(words, now)
}
