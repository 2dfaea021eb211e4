package story

// Progress is told how many of a run's parts are done. It may be called from several goroutines.
type Progress func(done, total int)

// Part returns the progress of one of several equal parts of the work, counted from 0.
func (p Progress) Part(part, parts int) Progress {
	return func(done, total int) { p(part*total+done, parts*total) }
}
