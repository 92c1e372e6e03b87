package record

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const libraryName = "libhiptrace.so"

// FindLibrary returns the absolute path of libhiptrace.so: HIPTRACE_LIBRARY, or else the one that was
// installed with this program.
func FindLibrary() (string, error) {
	if chosen := os.Getenv("HIPTRACE_LIBRARY"); chosen != "" {
		if _, err := os.Stat(chosen); err != nil {
			return "", fmt.Errorf("HIPTRACE_LIBRARY: %w", err)
		}
		return filepath.Abs(chosen)
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, folder := range []string{"../lib", "../lib64", "../lib/x86_64-linux-gnu", "."} {
		path := filepath.Join(filepath.Dir(self), folder, libraryName)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not in %s; install it there, or set HIPTRACE_LIBRARY to its path",
		libraryName, filepath.Join(filepath.Dir(self), "../lib"))
}

// preloading returns the variables that add the library to what is preloaded already. It goes last,
// since a sanitizer's runtime insists on being first.
func preloading(library string) []string {
	var variables []string
	// LD_PRELOAD has no way to quote a space.
	if strings.Contains(library, " ") {
		variables = append(variables, "LD_LIBRARY_PATH="+joined(os.Getenv("LD_LIBRARY_PATH"), filepath.Dir(library)))
		library = filepath.Base(library)
	}
	if earlier := os.Getenv("LD_PRELOAD"); !strings.Contains(earlier, filepath.Base(library)) {
		variables = append(variables, "LD_PRELOAD="+joined(earlier, library))
	}
	return variables
}

func joined(list, item string) string {
	if list == "" {
		return item
	}
	return list + ":" + item
}
