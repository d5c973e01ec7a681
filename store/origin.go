package store

import "crypto/sha256"

// originKey is a digest, so that no path outlives a purge.
func originKey(path string) []byte {
	digest := sha256.Sum256([]byte(path))
	return digest[:16:16]
}
