package app

import (
	"context"
	"slices"
	"strings"
	"sync"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/secrets"
	"jarvis/internal/settings"
)

const partSettings = "settings"

// Settings shows and changes config.toml and the secrets, a form at a time.
type Settings struct {
	app  *App
	file *settings.File
	// own are the forms of JARVIS itself, declared as skills are.
	own       []tool.Skill
	switching sync.Mutex

	mu     sync.Mutex
	learnt lesson
}

// A lesson is what the brain's phrasings depend on.
type lesson struct{ language, wakeWord, off string }

// A Topic names a form: a part of JARVIS, or a skill.
type Topic struct {
	Name       string `json:"name"`
	About      string `json:"about"`
	Skill      bool   `json:"skill"`
	Switchable bool   `json:"switchable"`
	On         bool   `json:"on"`
	// Keys and Tools let a search find the form.
	Keys  []string `json:"keys" doc:"The names of its settings and secrets."`
	Tools []string `json:"tools" doc:"What each of its tools does."`
}

// A Form is all that can be set of a Topic.
type Form struct {
	Topic
	Schema  *settings.Shape `json:"schema"`
	Values  map[string]any  `json:"values" doc:"What could be a secret, such as an address's path, has a stand-in. Sent back unchanged, that keeps the value."`
	Secrets []Secret        `json:"secrets"`
}

// A Secret says whether a key or password is there, and never what it is.
type Secret struct {
	Name string `json:"name"`
	Set  bool   `json:"set"`
}

func (a *App) ownForms() []tool.Skill {
	c := &a.Config
	return []tool.Skill{
		{Name: "language", Does: "speak your language", Settings: c.Language, Trial: tool.Trial{Tool: "clock_now", Args: tool.Args{"what": "time"}}},
		{Name: "listening", Does: "wake to my name or a key", Settings: c.Listening, Check: a.checkMicrophone},
		{Name: "hearing", Does: "write down what you say", Settings: c.Hearing, Check: a.checkHearing},
		{Name: "speaking", Does: "answer aloud", Settings: c.Speaking, Secrets: []string{fishKey}, Check: a.checkVoice},
		{Name: "model", Does: "think with a language model, here or in the cloud", Settings: c.Model, Secrets: llm.KeyNames(), Check: a.Models.Check},
		{Name: "vault", Does: "keep what I know in your notes", Settings: c.Vault, Check: a.Index.Check},
		{Name: "network", Does: "let other computers in", Settings: c.Network, Check: a.checkNetwork},
	}
}

func (a *App) openSettings(skills []tool.Skill) (err error) {
	a.Config.Skills = newSwitches(skills)
	a.Settings = &Settings{app: a, own: a.ownForms()}
	sections := map[string]any{switchesName: a.Config.Skills}
	for _, form := range slices.Concat(a.Settings.own, skills) {
		if secrets.Gather(form.Secrets...); form.Settings != nil {
			sections[form.Name] = form.Settings
		}
	}
	a.Settings.file, err = settings.Open(a.home.Path("config.toml"), sections)
	a.Settings.learnt = a.Config.lesson()
	return err
}

func (c *Config) lesson() lesson {
	return lesson{c.language(), c.Listening.Get().WakeWord, strings.Join(c.Skills.Get().Off, " ")}
}

// relearn brings the brain's phrasings up to date.
func (s *Settings) relearn() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := s.app.Config.lesson(); now != s.learnt {
		if err := s.app.Brain.Learn(now.language, now.wakeWord); err != nil {
			return err
		}
		s.learnt = now
	}
	return nil
}

// watch applies what the owner writes in config.toml.
func (s *Settings) watch() {
	s.file.Watch(s.app.ctx, func(err error) {
		if err == nil {
			err = s.relearn()
		} else {
			err = problem.Wrap(err, "%s Until then I'm keeping the settings as they were.", problem.Sentence(err))
		}
		s.app.Board.report(partSettings, err)
	})
}

func (s *Settings) declared() []tool.Skill {
	return slices.Concat(s.own, s.app.Brain.Dispatcher.Declared())
}

func (s *Settings) find(name string) (tool.Skill, error) {
	all := s.declared()
	if i := slices.IndexFunc(all, func(form tool.Skill) bool { return form.Name == name }); i >= 0 {
		return all[i], nil
	}
	return tool.Skill{}, problem.New("There are no settings called %.60q.", name)
}

func (s *Settings) topic(form tool.Skill) Topic {
	t := Topic{Name: form.Name, On: !s.app.Config.isOff(form.Name), Tools: []string{}}
	for _, each := range form.Tools {
		summary, _, _ := strings.Cut(each.About, ". ") // The rest guides a model.
		t.Tools = append(t.Tools, strings.TrimSuffix(summary, ".")+".")
	}
	t.Keys = append(append([]string{}, settings.ShapeOf(form.Name, form.Settings).Order...), form.Secrets...)
	t.Skill = !slices.ContainsFunc(s.own, func(own tool.Skill) bool { return own.Name == form.Name })
	if t.Switchable = t.Skill && canSwitch(form.Name); form.Does != "" {
		t.About = "I can " + form.Does + "."
	}
	return t
}

// Topics lists the parts of JARVIS, and then the skills.
func (s *Settings) Topics() (all []Topic) {
	_ = s.file.Refresh() // The board shows a fault.
	for _, form := range s.declared() {
		all = append(all, s.topic(form))
	}
	slices.SortFunc(all[len(s.own):], func(a, b Topic) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Form gives a topic's settings as they stand.
func (s *Settings) Form(name string) (Form, error) {
	declared, err := s.find(name)
	if err != nil {
		return Form{}, err
	}
	_ = s.file.Refresh() // The board shows a fault.
	form := Form{
		Topic: s.topic(declared), Schema: settings.ShapeOf(name, declared.Settings), Values: s.file.Values(name),
		Secrets: []Secret{},
	}
	for key, shape := range form.Schema.Properties {
		form.Values[key] = conceal(name+"."+key, form.Values[key], shape.Default)
	}
	for _, secret := range s.secretsOf(declared) {
		form.Secrets = append(form.Secrets, Secret{secret, secrets.Get(secret) != ""})
	}
	return form, nil
}

func (s *Settings) secretsOf(form tool.Skill) []string {
	names := slices.Clone(form.Secrets)
	if form.Settings == any(s.app.Config.Model) {
		for _, account := range s.app.Config.Model.Get().Providers {
			if secrets.IsName(account.Key) {
				names = append(names, account.Key)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Save changes some of a topic's keys, in config.toml and at once. nil stands for a key's default.
func (s *Settings) Save(name string, changes map[string]any) error {
	_ = s.file.Refresh() // Saving shows a fault.
	stored, whole := s.file.Values(name), map[string]any{}
	for key, sent := range changes {
		var err error
		if whole[key], err = reveal(name+"."+key, sent, stored[key]); err != nil {
			return err
		}
	}
	if err := s.file.Save(name, whole); err != nil {
		return err
	}
	return s.relearn()
}

// SetSecret stores one of a topic's secrets in the keyring, or with "" removes it.
func (s *Settings) SetSecret(name, secret, value string) error {
	form, err := s.find(name)
	if err != nil {
		return err
	}
	if !slices.Contains(s.secretsOf(form), secret) { // It isn't repeated, since it may be the key.
		return problem.New("%s reads no secret of that name.", name)
	}
	if value = strings.TrimSpace(value); value == "" {
		err = secrets.Remove(secret)
	} else {
		err = secrets.Set(secret, value)
	}
	if err == nil {
		s.file.Renew(name)
	}
	return err
}

// Test tries a topic for real. Unlike the doctor, it counts one that isn't set up as not working.
func (s *Settings) Test(ctx context.Context, name string) (Check, error) {
	form, err := s.find(name)
	switch {
	case err != nil:
		return Check{}, err
	case s.app.Config.isOff(name):
		return Check{}, tool.SwitchedOff(name)
	}
	detail, err := s.app.try(ctx, form)
	check := finding(name, detail, err)
	check.OK = err == nil
	return check, nil
}
