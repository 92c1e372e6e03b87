package analyze

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hiptrace/hiptrace/schemas"
)

type plan struct {
	name             string
	calls, ns, vgprs int64
}

// noisyRun jitters every call by 10% and stalls one in a hundred.
func noisyRun(t *testing.T, seed uint64, plans ...plan) *Trace {
	random, s, now := rand.New(rand.NewPCG(seed, 0)), newSketch(), int64(0)
	for _, p := range plans {
		s.next.VGPRs = schemas.Some(p.vgprs)
		for range p.calls {
			ns := p.ns - p.ns/20 + random.Int64N(p.ns/10)
			if p.calls > fewCalls && random.IntN(100) == 0 {
				ns *= 10
			}
			s.kernel(p.name, now, now, ns)
			now += ns
		}
	}
	return s.open(t)
}

var baseline = []plan{{"steady", 300, 50 * us, 32}, {"once", 1, ms, 32}, {"gemm", 200, 100 * us, 64}, {"norm", 100, 20 * us, 32}, {"scan", 50, 40 * us, 32}, {"old", 3, 100 * us, 8}}

func TestDiffSeesNoChangeInNoise(t *testing.T) {
	first := noisyRun(t, 0, baseline...)
	for seed := range uint64(25) {
		d := must(Diff(first, noisyRun(t, seed+1, baseline...), Options{}))
		expect(t, d.Kernels, "verdict", "same; same; same; same; same; same")
		if reasons := d.Above(0); reasons != nil {
			t.Errorf("seed %d fails the gate: %q", seed, reasons)
		}
	}
}

func TestDiffTellsMoreCallsFromSlowerCalls(t *testing.T) {
	changed := []plan{baseline[0], baseline[1], {"gemm", 200, 130 * us, 96}, {"norm", 200, 20 * us, 32}, {"scan", 50, 20 * us, 32}, {"new", 1, 500 * us, 8}}
	d := must(Diff(noisyRun(t, 1, baseline...), noisyRun(t, 2, changed...), Options{}))
	expect(t, d.Kernels, "name verdict also_changed",
		"gemm slower vgprs 64 -> 96; norm more calls <nil>; scan faster <nil>; new appeared <nil>; old vanished <nil>; steady same <nil>; once same <nil>")
	if len(d.Above(5)) != 2 || len(d.Above(60)) != 0 {
		t.Errorf("above 5%%: %q; above 60%%: %q", d.Above(5), d.Above(60))
	}
}

func TestGateSeesOneKernelBehindAnImprovement(t *testing.T) {
	changed := slices.Clone(baseline)
	changed[2].ns, changed[3].ns = 50*us, 30*us
	d := must(Diff(noisyRun(t, 1, baseline...), noisyRun(t, 2, changed...), Options{}))
	if d.ChangeNs >= 0 || len(d.Above(5)) != 1 {
		t.Errorf("changed by %d ns, and fails for %q", d.ChangeNs, d.Above(5))
	}
}
