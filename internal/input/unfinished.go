package input

import "io"

const journalSuffix = ".journal"

func (s *Set) loadFinished(path string) (*io.SectionReader, error) { return s.load(path) }
