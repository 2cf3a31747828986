package weather

import (
	"context"
	"time"

	"jarvis/internal/when"
)

const outlookDays = 6

// An Outlook is the next days' weather, to be shown.
type Outlook struct {
	Place  string       `json:"place"`
	Credit string       `json:"credit"`
	Days   []OutlookDay `json:"days" doc:"From what is left of today."`
}

// An OutlookDay has its temperatures in the owner's units.
type OutlookDay struct {
	Date   string `json:"date" format:"date"`
	Sky    string `json:"sky" doc:"What is likely to fall, or else the cover."`
	Low    int    `json:"low"`
	High   int    `json:"high"`
	Chance int    `json:"chance" doc:"Of rain or snow, in percent."`
}

// Outlook takes the place and the units as weather_get does.
func (w *Weather) Outlook(ctx context.Context, place, units string) (Outlook, error) {
	where, err := w.where(ctx, place)
	if err != nil {
		return Outlook{}, err
	}
	f, err := w.forecast(ctx, where)
	if err != nil {
		return Outlook{}, err
	}
	r := report{forecast: f, now: w.now().In(f.zone), imperial: w.isImperial(ctx, units, where)}
	return Outlook{where.String(), credit, r.byDay()}, nil
}

func (r report) byDay() []OutlookDay {
	days, today := []OutlookDay{}, when.DateOf(r.now)
	for i := range outlookDays {
		date := today.AddDate(0, 0, i)
		hours := r.ahead(date, parts[""])
		if len(hours) == 0 {
			continue
		}
		sky := hours.sky()
		if wet := hours.wet(likely); len(wet) > 0 {
			sky = wet.falling()
		}
		low, high := hours.bounds(temperature)
		_, chance := hours.bounds(func(r reading) float64 { return float64(r.chance) })
		days = append(days, OutlookDay{date.Format(time.DateOnly), sky, r.inUnits(low), r.inUnits(high), int(chance)})
	}
	return days
}
