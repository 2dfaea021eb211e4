package story

// Progress is told how many of a run's parts are done. It may be called from several goroutines.
type Progress func(done, total int)
