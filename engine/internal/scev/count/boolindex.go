package count

func boolIndex(b bool) int {
	if b {
		return 1
	}
	return 0
}
