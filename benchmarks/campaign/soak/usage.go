package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

var statusFields = regexp.MustCompile(`(?ms)^Pid:\s+(\d+)$.*^PPid:\s+(\d+)$.*^VmRSS:\s+(\d+) kB$`)

// resident returns the resident memory in KiB of a process, and the sum of its children's.
func resident(pid int) (own, children int, err error) {
	entries, err := os.ReadDir("/proc")
	for _, e := range entries {
		// Not all entries are processes, and a process may end meanwhile.
		status, _ := os.ReadFile(filepath.Join("/proc", e.Name(), "status"))
		fields := statusFields.FindStringSubmatch(string(status))
		if fields == nil || fields[1] != e.Name() {
			continue
		}
		size, _ := strconv.Atoi(fields[3]) // digits, by the pattern
		switch strconv.Itoa(pid) {
		case fields[1]:
			own = size
		case fields[2]:
			children += size
		}
	}
	return own, children, err
}

// folderSize returns the bytes in a folder's files. One that is replaced meanwhile is left out.
func folderSize(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			if info, err := e.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
