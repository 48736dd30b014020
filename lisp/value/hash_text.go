package value

import (
	"hash/maphash"
	"math/bits"
)

// hashText is the hash of a string. Most keys are short, and
// for those two multiplications cost far less than a call of maphash.
func hashText(s string) uint64 {
	var a, b uint64
	switch n := len(s); {
	case n > 16:
		return maphash.String(seed, s)
	case n >= 8:
		a, b = quad(s)|quad(s[4:])<<32, quad(s[n-8:])|quad(s[n-4:])<<32
	case n >= 4:
		a, b = quad(s), quad(s[n-4:])
	case n > 0:
		a = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	}
	high, low := bits.Mul64(a^wordSeed, b^textSeed)
	high, low = bits.Mul64(high^textSeed, low^wordSeed+uint64(len(s)))
	return high ^ low
}

func quad(s string) uint64 {
	s = s[:4]
	return uint64(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}
