package whisper

import (
	"context"
	"slices"

	"jarvis/voice/audio"
	"jarvis/voice/hearing"
)

const (
	// likely is the log of 60%.
	likely = -0.5
	// mumbled is the mean odds of a token below which a text is a guess.
	mumbled = -1.0
	// maxTokensPerSecond is beyond any real speech.
	maxTokensPerSecond = 10
)

// A decoder reads one encoded window, taking the likeliest token at each step.
type decoder struct {
	*Recognizer
	request hearing.Request
	threads int
	// prompt is the recogniser's own, after the question that the speech answers, if there is one.
	prompt []token
	// patient takes a repeat for real, unless the text never ends.
	patient bool

	given  []token // What the network has in its cache.
	path   []token // The prompt, and the text and times that followed.
	text   []step
	looped bool
	named  bool
	// The name, with its greeting, is the text from nameFrom to nameTo.
	nameFrom, nameTo int
	trace            hearing.Trace
}

// A step is one token of text.
type step struct {
	token  token
	odds   float32
	rivals []rival
	// mayBeName says that the wake word would fit here too.
	mayBeName bool
}

// next returns the odds of what follows the tokens.
func (d *decoder) next(tokens ...token) (odds, error) {
	past := 0
	for past < min(len(d.given), len(tokens)-1) && d.given[past] == tokens[past] {
		past++
	}
	d.given = append(d.given[:0], tokens...)
	logits, err := d.network.decode(tokens, past, d.threads)
	if err != nil {
		return nil, err
	}
	return normalise(logits), nil
}

func (d *decoder) run(ctx context.Context) error {
	first, err := d.next(d.prompt[:slices.Index(d.prompt, d.network.start)+1]...)
	if err != nil {
		return err
	}
	// With times in the text, Whisper knows how much of the sound it has covered.
	d.path = append(slices.Clone(d.prompt), d.network.firstTime)
	limit := min(200, 10+maxTokensPerSecond*len(d.request.Samples)/audio.HearingRate)
	more := true
	for more && len(d.path) < len(d.prompt)+limit {
		if err := ctx.Err(); err != nil {
			return err
		}
		if more, err = d.advance(); err != nil {
			return err
		}
	}
	if more {
		d.cutLoop()
	}
	if !d.named && d.invented(first[d.network.noSpeech]) {
		d.text = nil
	}
	d.closeWithName()
	return nil
}

// advance adds a token or a few to the path, and reports whether more follow.
func (d *decoder) advance() (bool, error) {
	o, err := d.next(d.path...)
	if err != nil {
		return false, err
	}
	if named, err := d.openWithName(o); named || err != nil {
		return true, err
	}
	n := d.network
	inSegment := d.path[len(d.path)-1] < n.firstTime
	if !inSegment && append(o.of(d.words.captions), o[n.end]).total() > likely {
		return false, nil
	}
	for _, caption := range d.words.captions {
		o[caption] = never
	}
	text, times := o[:n.end], o[n.firstTime:]
	best := text.best()
	if inSegment && (odds{o[n.end], times.total()}).total() > o[best] {
		if o[n.end] > times.total() {
			return false, nil
		}
		return d.nextSegment(n.firstTime + times.best())
	}
	s := step{token: best, odds: o[best]}
	if d.request.Judge != nil && len(d.text) < longestMended {
		s.rivals = rivalsIn(text)
	}
	if d.request.Name == hearing.AtEitherEnd && !d.named {
		if s.mayBeName, err = d.reaches(d.name.tokens, o); err != nil {
			return false, err
		}
	}
	d.path, d.text = append(d.path, best), append(d.text, s)
	if !d.patient {
		d.cutLoop()
	}
	return !d.looped, nil
}

// nextSegment ends a segment at a time, and opens the next one if there is speech left for it.
func (d *decoder) nextSegment(end token) (bool, error) {
	const shortestSegment = 25
	n := d.network
	if int(end-n.firstTime)+shortestSegment > len(d.request.Samples)/position {
		return false, nil
	}
	o, err := d.next(append(d.path, end)...)
	if err != nil || o[n.end] > o[end:].total() {
		return false, err
	}
	d.path = append(d.path, end, end+o[end:].best())
	return true, nil
}

// cutLoop ends a text that has begun to repeat itself, keeping the first copy.
func (d *decoder) cutLoop() {
	var pieces []string
	var steps []int
	for i, s := range d.text {
		if d.words.isWordy(s.token) {
			pieces, steps = append(pieces, d.words.bare(s.token)), append(steps, i)
		}
	}
	for period := 1; period <= len(pieces)/2; period++ {
		copies := 2
		if period < 3 && len(pieces) > 2*period { // People do say "very, very".
			copies = 4
		}
		from := len(pieces) - copies*period
		if from >= 0 && slices.Equal(pieces[from:len(pieces)-period], pieces[from+period:]) {
			for from > 0 && pieces[from-1] == pieces[from-1+period] {
				from--
			}
			d.text, d.looped = d.text[:steps[from+period]], true
			return
		}
	}
}

// invented reports whether the text was made up for music or noise, given the odds that there was no speech.
func (d *decoder) invented(noSpeech float32) bool {
	// The stock phrases, such as "Thanks for watching!", are short, and sure of all but their first word.
	const stockLength, doubt, guess, wildGuess = 5, -3.0, -1.5, -2.7
	if len(d.text) > 0 && len(d.text) <= stockLength {
		if first := d.text[0].odds; first < wildGuess || first < guess && noSpeech > doubt {
			return true
		}
	}
	return noSpeech > likely && d.confidence() < mumbled
}

func (d *decoder) confidence() float32 {
	var sum float32
	for _, s := range d.text {
		sum += s.odds
	}
	return sum / float32(len(d.text)+1)
}

func (d *decoder) tokens() []token {
	tokens := make([]token, len(d.text))
	for i, s := range d.text {
		tokens[i] = s.token
	}
	return tokens
}

func (d *decoder) transcript(ctx context.Context) (hearing.Transcript, error) {
	tokens, err := d.mend(ctx)
	if err != nil || !slices.ContainsFunc(tokens, d.words.isWordy) {
		return hearing.Transcript{}, err
	}
	return hearing.Transcript{Text: d.words.spell(tokens), Trace: d.trace}, nil
}
