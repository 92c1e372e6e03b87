package tracefile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var partsName = regexp.MustCompile(`^(.+)\.[^./]*\.\d+\.parts$`)

// PartsFolder names the folder in which a job's processes write until record merges them into output.
func PartsFolder(output, host string, pid int) string {
	host, _, _ = strings.Cut(host, ".")
	return fmt.Sprintf("%s.%s.%d.parts", output, host, pid)
}

// OutputOfParts is the reverse of PartsFolder. It returns "" for any other path.
func OutputOfParts(folder string) string {
	match := partsName.FindStringSubmatch(filepath.Clean(folder))
	if status, err := os.Stat(folder); match == nil || err != nil || !status.IsDir() {
		return ""
	}
	return match[1]
}

// Parts lists the folders that record has yet to merge into a trace, or into any trace of a folder.
func Parts(trace string) (folders []string) {
	parent, output := filepath.Dir(trace), filepath.Clean(trace)
	if status, err := os.Stat(trace); err == nil && status.IsDir() {
		parent, output = trace, ""
	}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if path := filepath.Join(parent, entry.Name()); entry.IsDir() {
			if of := OutputOfParts(path); of != "" && (output == "" || of == output) {
				folders = append(folders, path)
			}
		}
	}
	return folders
}
