package synthetic

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hiptrace/hiptrace/schemas"
)

const (
	streams       = 3
	graphKernels  = 12
	collectiveKey = -1
)

// process plays one host thread and the streams that it feeds.
type process struct {
	Options
	random  *rand.Rand
	kernels []kernel
	footer  schemas.Process
	emit    func(*schemas.Event)

	base        schemas.Descriptor
	descriptors map[key]*schemas.Descriptor
	ranges      schemas.List
	event       schemas.Event
	now, id     int64
	free        [streams]int64 // when each stream's work ends
	live        []allocation
	address     int64
}

type allocation struct {
	address, bytes int64
	memory         string
}

// key is what sets one of a process's descriptors apart.
type key struct {
	kind, api, detail, memory string
	ranges                    schemas.List
	kernel, shape, stream     int
	status                    int
}

func newProcess(o Options, rank int, random *rand.Rand, kernels []kernel) *process {
	gpu := rank
	if o.GPUs > 0 {
		gpu %= o.GPUs
	}
	pci := fmt.Sprintf("0000:%02x:00.0", 16+gpu)
	p := &process{Options: o, random: random, kernels: kernels, descriptors: map[key]*schemas.Descriptor{}, now: StartNs + int64(rank)*1001}
	p.footer = schemas.Process{
		Process: int64(rank + 1), Run: "synthetic", Source: schemas.SourceHiptrace, Host: "node1", PID: 4000 + rank,
		Command: []string{"python", "train.py"}, RuntimeVersion: "6.3.42134", StartNs: p.now, EndNs: p.now,
		GPUTiming: schemas.TimingCorrelated, Ending: schemas.Ending{State: schemas.EndExited},
		Devices: []schemas.Device{{GPU: "node1/" + pci, PCIAddress: pci, Name: "Synthetic GPU", Arch: "gfx90a", ComputeUnits: 104, Wavefront: 64, MemoryBytes: 64 << 30}},
	}
	p.base = schemas.Descriptor{
		Process: p.footer.Process, Host: "node1", GPU: "node1/" + pci,
		PID: schemas.Some(p.footer.PID), TID: schemas.Some(p.footer.PID), Device: schemas.Some(0),
	}
	if o.Ranks > 0 {
		p.footer.Rank, p.base.Rank = &rank, schemas.Some(rank)
	}
	return p
}

func (p *process) describe(k key) *schemas.Descriptor {
	k.ranges = p.ranges
	if d := p.descriptors[k]; d != nil {
		return d
	}
	d := p.base
	d.Kind, d.API, d.Status, d.Range, d.Memory = k.kind, k.api, schemas.Some(k.status), k.ranges, k.memory
	switch k.kind {
	case schemas.KindKernel, schemas.KindCapture:
		kernel := kernel{name: "ncclDevKernel_Generic(ncclDevComm*)", short: "ncclDevKernel_Generic", blocks: 32}
		if k.kernel != collectiveKey {
			kernel = p.kernels[k.kernel]
		}
		one := schemas.Some(1)
		d.Name, d.ShortName, d.Resources, d.SharedBytes = kernel.name, kernel.short, kernel.resources, schemas.Some(0)
		d.Grid, d.Block = [3]schemas.Int{schemas.Some(kernel.blocks), schemas.Some(1 + k.shape), one}, [3]schemas.Int{schemas.Some(256), one, one}
		d.Stream = schemas.Some(k.stream)
	case schemas.KindCopy, schemas.KindMemset, schemas.KindGraphLaunch:
		d.Direction, d.Stream = k.detail, schemas.Some(k.stream)
	case schemas.KindCompile:
		d.Name, d.SourceHash, d.CodeHash, d.Options = k.detail+".hip", "source-"+k.detail, "code-"+k.detail, "-O3"
	case schemas.KindModuleLoad:
		d.CodeHash = "code-" + k.detail
	case schemas.KindRange:
		d.Name = k.detail
	}
	if k.api == "hipGraphLaunch" || k.kind == schemas.KindGraphBuild {
		d.Graph = schemas.Some(1 + k.stream)
	}
	if k.api == "" {
		d.Status = schemas.Int{}
	}
	p.descriptors[k] = &d
	return &d
}

func (p *process) oneIn(n int) bool { return p.random.IntN(n) == 0 }

// about returns ns give or take an eighth, and now and then far more.
func (p *process) about(ns int64) int64 {
	if p.oneIn(200) {
		ns *= 3
	}
	return ns - ns/8 + p.random.Int64N(ns/4+1)
}

// call starts a row for a host call that takes the given time.
func (p *process) call(k key, ns int64) *schemas.Event {
	p.now += p.about(3000)
	p.id++
	p.event = schemas.Event{Descriptor: p.describe(k), ID: p.id, StartNs: p.now, DurationNs: schemas.Some(ns)}
	p.now += ns
	return &p.event
}

// run queues the row's work on its stream.
func (p *process) run(e *schemas.Event, ns int64) {
	free := &p.free[e.Stream.Value]
	begin := max(*free+p.about(900), e.StartNs+p.about(5000))
	if p.Awkward && *free < e.StartNs-1000 && p.oneIn(10) {
		begin = e.StartNs - p.random.Int64N(500)
	}
	*free = begin + ns
	e.GPUDelayNs, e.GPUDurationNs = schemas.Some(begin-e.StartNs), schemas.Some(ns)
}

func (p *process) begin() {
	p.compile()
	for stream := range streams {
		p.emit(p.call(key{kind: schemas.KindGraphBuild, api: "hipGraphInstantiate", stream: stream}, p.about(200_000)))
	}
}

func (p *process) compile() {
	name := fmt.Sprint("fused", p.random.IntN(3))
	for _, k := range []key{{kind: schemas.KindCompile, api: "hiprtcCompileProgram"}, {kind: schemas.KindModuleLoad, api: "hipModuleLoadData"}} {
		k.detail = name
		e := p.call(k, p.about(900_000))
		e.Bytes = schemas.Some(9000)
		p.emit(e)
	}
}

func (p *process) inRange(name string, body func()) {
	outer, start := p.ranges, p.now
	p.ranges = outer.Append(name)
	body()
	p.ranges = outer
	e := p.call(key{kind: schemas.KindRange, api: "roctxRangePushA", detail: name}, 0)
	e.StartNs, e.DurationNs = start, schemas.Some(p.now-start)
	p.emit(e)
}

func (p *process) step() {
	p.inRange("step", func() {
		p.inRange("forward", func() { p.work(0) })
		p.inRange("backward", func() { p.work(1) })
		if p.Ranks > 1 {
			e := p.call(key{kind: schemas.KindKernel, api: "hipExtLaunchKernel", kernel: collectiveKey, stream: 2}, p.about(4000))
			p.run(e, p.about(2_000_000))
			p.emit(e)
		}
		p.wait()
	})
	if p.oneIn(3) {
		p.memory()
	}
	if p.Awkward && p.oneIn(8) {
		p.compile()
	}
}

func (p *process) wait() {
	p.emit(p.call(key{kind: schemas.KindSync, api: "hipDeviceSynchronize"}, max(slices.Max(p.free[:])-p.now, 0)+p.about(12_000)))
}

// work launches half of the kernels, mostly in their order, with other calls between them.
func (p *process) work(half int) {
	for i := half; i < len(p.kernels); i += 2 {
		stream := i / 2 % 8 / 6
		switch n := p.random.IntN(100); {
		case n < 4:
			p.transfer(stream)
		case n < 5:
			p.memory()
		case n < 6:
			p.graph(stream)
		case n < 7 && p.Awkward:
			p.wait()
		}
		k := key{kind: schemas.KindKernel, api: "hipLaunchKernel", kernel: i, stream: stream}
		if p.oneIn(10) {
			k.kernel, k.shape = p.random.IntN(len(p.kernels)), p.random.IntN(2)
		}
		p.launch(k)
	}
}

func (p *process) launch(k key) {
	oddity := -1
	if p.Awkward {
		oddity = p.random.IntN(100)
	}
	switch oddity {
	case 0:
		k.status = 9
	case 1:
		k.kind = schemas.KindCapture
	case 2:
		k.api = ""
	}
	e := p.call(k, p.about(2500))
	if oddity != 0 && oddity != 1 && oddity != 3 {
		p.run(e, p.kernelTime(k))
	}
	if oddity == 2 {
		e.StartNs, e.DurationNs, e.GPUDelayNs = e.StartNs+e.GPUDelayNs.Value, schemas.Int{}, schemas.Int{}
	}
	p.emit(e)
}

// kernelTime is longer on the last rank, which makes it the straggler.
func (p *process) kernelTime(k key) int64 {
	ns := p.about(p.kernels[k.kernel].ns * int64(1+k.shape))
	if p.Ranks > 1 && *p.footer.Rank == p.Ranks-1 {
		ns += ns / 3
	}
	return ns
}

func (p *process) graph(stream int) {
	parent := *p.call(key{kind: schemas.KindGraphLaunch, api: "hipGraphLaunch", stream: stream}, p.about(15_000))
	p.emit(&parent)
	for i := range min(graphKernels, len(p.kernels)) {
		k := key{kind: schemas.KindKernel, api: "hipGraphLaunch", kernel: i, stream: stream}
		p.id++
		p.event = schemas.Event{Descriptor: p.describe(k), ID: p.id, ParentID: schemas.Some(parent.ID), StartNs: parent.StartNs}
		p.run(&p.event, p.kernelTime(k))
		p.emit(&p.event)
	}
}

func (p *process) transfer(stream int) {
	k := []key{
		{kind: schemas.KindCopy, api: "hipMemcpyAsync", detail: schemas.HostToDevice, memory: schemas.MemoryPinned},
		{kind: schemas.KindCopy, api: "hipMemcpyAsync", detail: schemas.DeviceToDevice},
		{kind: schemas.KindCopy, api: "hipMemcpy", detail: schemas.DeviceToHost, memory: schemas.MemoryPageable},
		{kind: schemas.KindMemset, api: "hipMemsetAsync"},
	}[p.random.IntN(4)]
	k.stream = stream
	bytes := int64(1024) << p.random.IntN(13)
	e := p.call(k, p.about(4000))
	e.Bytes = schemas.Some(bytes)
	p.run(e, p.about(3000+bytes/25))
	if k.memory == schemas.MemoryPageable {
		p.now = p.free[stream] + p.about(6000)
		e.DurationNs = schemas.Some(p.now - e.StartNs)
	}
	p.emit(e)
}

func (p *process) memory() {
	k := key{kind: schemas.KindAlloc, api: "hipMalloc"}
	var a allocation
	if p.random.IntN(40) < len(p.live) {
		i := p.random.IntN(len(p.live))
		k, a = key{kind: schemas.KindFree, api: "hipFree"}, p.live[i]
		p.live = slices.Delete(p.live, i, i+1)
	} else {
		kinds := []string{schemas.MemoryDevice, schemas.MemoryDevice, schemas.MemoryStreamOrdered, schemas.MemoryPinned, schemas.MemoryReserved}
		p.address += 1 << 30
		a = allocation{p.address, 1 + p.random.Int64N(1<<28), kinds[p.random.IntN(len(kinds))]}
		p.live = append(p.live, a)
	}
	k.memory = a.memory
	e := p.call(k, p.about(60_000))
	e.Address, e.Bytes = schemas.Some(a.address), schemas.Some(a.bytes)
	p.emit(e)
}
