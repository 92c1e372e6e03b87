package schemas

// Type is a column's type in Arrow and Parquet.
type Type int

// The column types.
const (
	TypeInt32 Type = iota
	TypeInt64
	TypeBool
	TypeFloat64
	TypeString
	TypeStringList
)

// Column describes one column of a trace.
type Column struct {
	Name     string
	Type     Type
	Required bool
	// PerRow is set where the field is the Event's own, and clear where it is its Descriptor's.
	PerRow bool
	Doc    string
	// Field points at the column's value in an event: an *int64, *Int, *Float, *string or *List.
	Field func(*Event) any
}

// Columns lists the columns of a trace in file order.
func Columns() []Column {
	var columns []Column
	shared := func(name string, t Type, field func(*Event) any, doc string) {
		columns = append(columns, Column{Name: name, Type: t, Doc: doc, Field: field})
	}
	perRow := func(name string, t Type, field func(*Event) any, doc string) {
		columns = append(columns, Column{Name: name, Type: t, PerRow: true, Doc: doc, Field: field})
	}
	required := func() { columns[len(columns)-1].Required = true }
	axes := func(prefix string, field func(*Event) *[3]Int, doc string) {
		for i, axis := range []string{"_x", "_y", "_z"} {
			shared(prefix+axis, TypeInt64, func(e *Event) any { return &field(e)[i] }, doc)
		}
	}

	shared("kind", TypeString, func(e *Event) any { return &e.Kind }, "What happened")
	required()
	shared("api", TypeString, func(e *Event) any { return &e.API }, "The function called; for a graph's children, the launch of the graph")
	shared("status", TypeInt32, func(e *Event) any { return &e.Status }, "What the call returned, 0 for success; null if it never did, or the source does not say")
	shared("name", TypeString, func(e *Event) any { return &e.Name }, "A kernel's demangled name, a range's or mark's text, a module's path or a hiprtc program's name")
	shared("short_name", TypeString, func(e *Event) any { return &e.ShortName }, "A short readable form of a kernel's name; different kernels may share one")
	shared("symbol", TypeString, func(e *Event) any { return &e.Symbol }, "The kernel's name as in the code object")

	perRow("start_ns", TypeInt64, func(e *Event) any { return &e.StartNs }, "Start of the host call, in Unix time unless the footer's clock is unknown. A graph's children have their launch's; work with no known call has its start on the device")
	required()
	perRow("duration_ns", TypeInt64, func(e *Event) any { return &e.DurationNs }, "Host time in the call or range; null for a graph's children and for calls that never returned")
	perRow("gpu_delay_ns", TypeInt64, func(e *Event) any { return &e.GPUDelayNs }, "From start_ns to the start on the device; null with no known call")
	perRow("gpu_duration_ns", TypeInt64, func(e *Event) any { return &e.GPUDurationNs }, "Time on the device")

	shared("process", TypeInt64, func(e *Event) any { return &e.Process }, "Names the process, across exec, pid reuse and merges; below 2^53")
	required()
	perRow("id", TypeInt64, func(e *Event) any { return &e.ID }, "With process, the key of the row")
	required()
	perRow("parent_id", TypeInt64, func(e *Event) any { return &e.ParentID }, "For a graph's children, the id of their graph_launch")
	shared("host", TypeString, func(e *Event) any { return &e.Host }, "Host name")
	shared("pid", TypeInt32, func(e *Event) any { return &e.PID }, "Process id")
	shared("tid", TypeInt64, func(e *Event) any { return &e.TID }, "Id of the calling thread")
	shared("rank", TypeInt32, func(e *Event) any { return &e.Rank }, "Rank given by torchrun, MPI, PALS, Flux or Slurm")
	shared("device", TypeInt32, func(e *Event) any { return &e.Device }, "HIP device ordinal within the process")
	shared("gpu", TypeString, func(e *Event) any { return &e.GPU }, "The physical device, as HOST/PCI-ADDRESS")
	shared("stream", TypeInt32, func(e *Event) any { return &e.Stream }, "A small number never reused in a process; 0 is the null stream of the row's device")
	shared("graph", TypeInt32, func(e *Event) any { return &e.Graph }, "Numbers an executable graph within its process, on its builds, launches and children")
	perRow("event", TypeInt64, func(e *Event) any { return &e.Event }, "Numbers a HIP event within its process, where one is recorded or waited for")

	axes("grid", func(e *Event) *[3]Int { return &e.Grid }, "Blocks in the grid, whichever unit the call used")
	axes("block", func(e *Event) *[3]Int { return &e.Block }, "Work-items in a block")
	axes("last_block", func(e *Event) *[3]Int { return &e.LastBlock }, "Work-items in the last block where it is partial, else null")
	axes("cluster", func(e *Event) *[3]Int { return &e.Cluster }, "Blocks in a cluster, where the launch asked for clusters")
	shared("shared_bytes", TypeInt64, func(e *Event) any { return &e.SharedBytes }, "Dynamic LDS of a launch")
	perRow("args", TypeStringList, func(e *Event) any { return &e.Args }, "A launch's argument values, when recorded")

	shared("vgprs", TypeInt32, func(e *Event) any { return &e.VGPRs }, "Vector registers, as the code object counts them: with AGPRs on gfx90a and later")
	shared("agprs", TypeInt32, func(e *Event) any { return &e.AGPRs }, "Accumulation registers")
	shared("sgprs", TypeInt32, func(e *Event) any { return &e.SGPRs }, "Scalar registers")
	shared("vgpr_spills", TypeInt32, func(e *Event) any { return &e.VGPRSpills }, "Vector registers spilled")
	shared("sgpr_spills", TypeInt32, func(e *Event) any { return &e.SGPRSpills }, "Scalar registers spilled")
	shared("static_lds_bytes", TypeInt64, func(e *Event) any { return &e.StaticLDSBytes }, "LDS that the kernel declares")
	shared("scratch_bytes", TypeInt64, func(e *Event) any { return &e.ScratchBytes }, "Scratch per work-item; a lower bound for a kernel with a dynamic stack")
	shared("wavefront", TypeInt32, func(e *Event) any { return &e.Wavefront }, "Wavefront size")
	shared("hostcall", TypeBool, func(e *Event) any { return &e.Hostcall }, "Whether the kernel takes a hostcall buffer (device printf, assert or malloc, or not proved free of them)")
	shared("occupancy", TypeFloat64, func(e *Event) any { return &e.Occupancy }, "Theoretical occupancy at this shape, from 0 to 1")
	shared("occupancy_limiter", TypeString, func(e *Event) any { return &e.OccupancyLimiter }, "What holds occupancy below 1: vgprs, sgprs, lds or block_size; else none")

	perRow("bytes", TypeInt64, func(e *Event) any { return &e.Bytes }, "Size of a copy, fill, allocation, freed allocation, module or compiled code")
	perRow("address", TypeInt64, func(e *Event) any { return &e.Address }, "Address allocated, freed, filled or copied to")
	perRow("source_address", TypeInt64, func(e *Event) any { return &e.SourceAddress }, "Address copied from")
	shared("direction", TypeString, func(e *Event) any { return &e.Direction }, "Of a copy: host_to_device, device_to_host, device_to_device, host_to_host or peer_to_peer")
	shared("memory", TypeString, func(e *Event) any { return &e.Memory }, "A copy's host side (pageable, pinned, managed), or what is allocated or freed (device, pinned, managed, registered, stream_ordered, virtual, reserved, mapped)")

	shared("code_hash", TypeString, func(e *Event) any { return &e.CodeHash }, "XXH64 of a code object: the same on the compile that made it, its loads and unloads, and its kernels")
	shared("source_hash", TypeString, func(e *Event) any { return &e.SourceHash }, "XXH64 of a compile's source and headers, or of a link's inputs")
	shared("options", TypeString, func(e *Event) any { return &e.Options }, "A compile's options, joined by spaces")
	shared("log", TypeString, func(e *Event) any { return &e.Log }, "The compiler's log, when a compile failed")
	shared("range", TypeStringList, func(e *Event) any { return &e.Range }, "The enclosing ROCTx ranges, outermost first; null outside any")
	return columns
}
