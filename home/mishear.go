package home

import (
	"maps"
	"strings"

	"github.com/agnivade/levenshtein"

	"jarvis/internal/spoken"
)

// A vocabulary holds the words of the home's names, and mends near misses of them.
type vocabulary struct {
	known   spoken.Set
	byShape map[shape][]string
	bySound map[string][]string
}

type shape struct {
	initial byte
	length  int
}

func (v *vocabulary) add(words []string) {
	if v.known == nil {
		*v = vocabulary{spoken.Set{}, map[shape][]string{}, map[string][]string{}}
	}
	for _, word := range words {
		if !v.known[word] {
			v.known[word] = true
			at := shape{word[0], len(word)}
			v.byShape[at], v.bySound[sound(word)] = append(v.byShape[at], word), append(v.bySound[sound(word)], word)
		}
	}
}

// mend puts the words as the home's names have them. It fails on one that is near none.
func (v *vocabulary) mend(words []string) (mended []string, ok bool) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch {
		case i+1 < len(words) && v.known[word+words[i+1]] && (!v.known[word] || !v.known[words[i+1]] || words[i+1] == "room"):
			mended = append(mended, word+words[i+1])
			i++
		case v.known[word]:
			mended = append(mended, word)
		case vague[word] && len(words) > 1 && (kindOf(word) == 0 || nounIn(words[:i]) >= 0 || nounIn(words[i+1:]) >= 0):
		case general[word]|rough[word] != 0:
			mended = append(mended, word)
		default:
			near := v.near(word)
			if near == nil && i+1 < len(words) {
				near = v.split(word, words[i+1])
				i++
			}
			if near == nil {
				return nil, false
			}
			mended = append(mended, near...)
		}
	}
	return mended, len(mended) > 0 || len(words) == 0
}

// near gives the two known words that run together in this one, or the only one that sounds the same or is a
// letter away. A word with a meaning of its own is never a mishearing: "bathroom" is not "bedroom".
func (v *vocabulary) near(word string) []string {
	for cut := 3; cut <= len(word)-3; cut++ {
		if v.known[word[:cut]] && v.known[word[cut:]] {
			return []string{word[:cut], word[cut:]}
		}
	}
	if v.known == nil || len(word) < 4 || hasMeaning(word) {
		return nil
	}
	found := spoken.Set{}
	for _, known := range v.bySound[sound(word)] {
		if levenshtein.ComputeDistance(word, known) <= 3 {
			found[known] = true
		}
	}
	if len(word) >= longWord {
		v.gather(found, word, 1)
	}
	return only(found)
}

// split gives the known word that was heard as two commoner ones, as coined names are: "nano leave" for Nanoleaf.
func (v *vocabulary) split(first, second string) []string {
	if len(first) < 3 || v.known[second] || hasMeaning(first) || hasMeaning(second) {
		return nil
	}
	found := spoken.Set{}
	v.gather(found, first+second, 2)
	maps.DeleteFunc(found, func(known string, _ bool) bool { return len(known) < longWord || !strings.HasPrefix(known, first) })
	return only(found)
}

// longWord has enough letters to stay itself when one or two are wrong.
const longWord = 6

func hasMeaning(word string) bool {
	return isNumeral(word) || foreign[word] || abstract[word] || places[word] || kindOf(word) != 0
}

// gather adds the known words that have the word's initial, and are within so many letters of it.
func (v *vocabulary) gather(found spoken.Set, word string, letters int) {
	for length := len(word) - letters; length <= len(word)+letters; length++ {
		for _, known := range v.byShape[shape{word[0], length}] {
			if levenshtein.ComputeDistance(word, known) <= letters {
				found[known] = true
			}
		}
	}
}

func only(found spoken.Set) []string {
	for known := range found {
		if len(found) == 1 {
			return []string{known}
		}
	}
	return nil
}

var (
	spellings = strings.NewReplacer("ght", "t", "ph", "f", "ck", "k", "tch", "sh", "ch", "sh", "ce", "se", "ci", "si", "c", "k",
		"wr", "r", "kn", "n", "wh", "w", "qu", "kw", "x", "ks", "y", "i", "z", "s")
	unvoiced = strings.NewReplacer("b", "p", "d", "t", "v", "f")
)

// sound keeps a word's consonants and its first vowel, so "lite" meets "light" but "Tim" never meets "Tom".
func sound(word string) string {
	word = spellings.Replace(word)
	var kept []byte
	var last byte
	vowels := 0
	for _, letter := range []byte(word[:1] + unvoiced.Replace(word[1:])) {
		isVowel := strings.IndexByte("aeiou", letter) >= 0
		if isVowel {
			vowels++
		}
		if letter != last && (!isVowel || vowels == 1) {
			kept = append(kept, letter)
		}
		last = letter
	}
	return string(kept)
}
