package runner

import "testing"

func TestOnlyStepsGivenInCodeCannotBeRaised(t *testing.T) {
	for _, c := range []struct{ code, environment, mbtrun, want int }{
		{0, 5, 50, 50},
		{0, 5, 0, 5},
		{20, 5, 10, 10},
		{20, 5, 50, 20},
		{20, 50, 0, 20},
	} {
		s := Settings{Overrides: Overrides{Steps: c.code}, MaxSteps: c.code}
		s.Apply(Overrides{Steps: c.environment})
		s.Apply(Overrides{Steps: c.mbtrun})
		if s.Steps != c.want {
			t.Errorf("%+v: got %d", c, s.Steps)
		}
	}
}
