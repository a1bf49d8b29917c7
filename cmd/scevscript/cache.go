package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"scevscript/bindings"
)

// configureCache sets the compile cache's folder and size from the environment.
func configureCache(options *bindings.Options) error {
	switch folder := os.Getenv("SCEVSCRIPT_CACHE"); folder {
	case "off":
	case "":
		if root, err := os.UserCacheDir(); err == nil { // a user with no home has no cache
			options.CacheDir = filepath.Join(root, "scevscript", "ir")
		}
	default:
		options.CacheDir = folder
	}
	if size := os.Getenv("SCEVSCRIPT_CACHE_MB"); size != "" {
		n, err := strconv.ParseUint(size, 10, 32)
		if err != nil || n == 0 {
			return usageError(fmt.Sprintf("SCEVSCRIPT_CACHE_MB must be a positive number of MiB, not %q", size))
		}
		options.CacheBytes = int64(n) << 20
	}
	return nil
}
