package runs

// DecimalPlaces returns the length of a number's fraction, without zeros at its end. plain is
// false for a number with an exponent.
func DecimalPlaces(number string) (places int, plain bool) {
	point := len(number)
	for i := range len(number) {
		switch c := number[i]; {
		case c == '.':
			point = i
		case c == 'e' || c == 'E':
			return 0, false
		case c != '0' && i > point:
			places = i - point
		}
	}
	return places, true
}
