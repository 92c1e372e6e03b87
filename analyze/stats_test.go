package analyze

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPercentilesAreWithinOnePercent(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var d distribution
		values := make([]int64, 1+random.IntN(400))
		for i := range values {
			values[i] = random.Int64N(2 << random.IntN(1+int(seed%45)))
			d.observe(values[i])
		}
		slices.Sort(values)
		for percent := int64(1); percent <= 100; percent++ {
			want := values[int(math.Ceil(float64(percent*int64(len(values)))/100))-1]
			if got := d.percentile(percent); math.Abs(float64(got-want)) > 0.01*float64(want) {
				t.Fatalf("seed %d: p%d is %d, want %d", seed, percent, got, want)
			}
		}
	}
}

func TestDeviationSurvivesLargeMeans(t *testing.T) {
	var d distribution
	for _, v := range []int64{-1, 0, 1} {
		d.observe(3_600_000_000_000 + v)
	}
	if d.stddev() != 1 {
		t.Errorf("stddev %v, want 1", d.stddev())
	}
}

func TestSharedShortNamesAreToldApart(t *testing.T) {
	labels := kernelNames{
		"void ns::scale<float>(float*)": "scale", "void ns::scale<double>(double*)": "scale", "alone(int)": "alone",
		"f": "f", "f(int)": "f", "f(int*)": "f", "é1": "e", "è1": "e", "": "",
	}.distinct()
	seen := map[string]bool{}
	for name, label := range labels {
		if seen[label] || label == "" {
			t.Errorf("%q is shown as %q, which does not tell it apart", name, label)
		}
		seen[label] = true
	}
	if got := labels["void ns::scale<float>(float*)"] + ", " + labels["alone(int)"]; got != "scale [float], alone" {
		t.Errorf("got %s", got)
	}
}
