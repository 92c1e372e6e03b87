package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hiptrace/hiptrace/collector"
	"github.com/hiptrace/hiptrace/internal/doctor"
	"github.com/hiptrace/hiptrace/internal/hip"
	"github.com/hiptrace/hiptrace/internal/render"
	"github.com/hiptrace/hiptrace/internal/units"
)

func init() { commands = append(commands, doctorCommand, probeCommand) }

func doctorCommand() *cobra.Command {
	var runtimes []string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check that this machine can trace, and list its HIP runtimes and GPUs",
		Long: `List the HIP runtimes and GPUs, check the library and the output folder, trace a short
program on each runtime, and list spools that dead processes left behind.
The exit status is 1 if a check fails; having no GPU is no failure.
Paste the output into a bug report.`,
		Example: `  hiptrace doctor
  hiptrace doctor --runtime venv/lib/python3.12/site-packages/torch/lib/libamdhip64.so`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return runDoctor(runtimes) },
	}
	command.Flags().StringArrayVar(&runtimes, "runtime", nil, "check this libamdhip64.so `FILE` instead of those installed; may be repeated")
	return command
}

// probeCommand is how doctor runs each runtime in a process of its own.
func probeCommand() *cobra.Command {
	return &cobra.Command{
		Use: doctor.ProbeCommand + " TASK FILE", Hidden: true, Args: cobra.ExactArgs(2), DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error { return doctor.Probe(args[0], args[1]) },
	}
}

func runDoctor(runtimes []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if len(runtimes) == 0 {
		runtimes = hip.Find()
	}
	failures := 0
	d := doctor.Doctor{Runtimes: runtimes, Self: self, Report: func(finding doctor.Finding) {
		if printFinding(finding); finding.Status == doctor.Failed {
			failures++
		}
	}}
	// Listed first, since a traced run that crashes here would add one.
	left := collector.LeftSpools()
	d.Examine()
	for _, spool := range left {
		printFinding(leftSpool(spool))
	}
	if failures > 0 {
		return fmt.Errorf("%s failed", units.Of(failures, "check"))
	}
	return nil
}

func leftSpool(spool collector.Spool) doctor.Finding {
	remedy := units.Command("hiptrace", "recover", spool.Folder, "-o", "recovered.parquet")
	if collector.Unfinished(spool.Output) {
		remedy = units.Command("hiptrace", "recover", spool.Output)
	}
	return doctor.Finding{
		Status: doctor.Note, Subject: "left spool", Remedy: remedy + ", or delete the folder",
		Text: fmt.Sprintf("%s (%s) is from process %d, which is gone", spool.Folder, units.Bytes(spool.Bytes), spool.PID),
	}
}

func printFinding(finding doctor.Finding) {
	lines := strings.Split(finding.Text, "\n")
	if finding.Remedy != "" {
		lines = append(lines, "remedy: "+finding.Remedy)
	}
	for _, line := range lines {
		fmt.Printf("%-4s  %-10s  %s\n", finding.Status, finding.Subject, render.Safe(line))
		finding.Status, finding.Subject = "", ""
	}
}
