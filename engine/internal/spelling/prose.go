package spelling

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/currency"
)

// This file holds the words in which documents write numbers, dates and currencies. Most only
// ever find a value that is already known, so they are more generous than what makes one.
// Case and accents do not count.

// vocabulary has a number for each word, as Bare spells it.
type vocabulary map[string]int

func (v vocabulary) lookUp(word string) (int, bool) {
	const longest = 40
	if word == "" || len(word) > longest || IsDigit(word[0]) {
		return 0, false
	}
	bare := make([]byte, 0, longest)
	for _, r := range word {
		switch { // most letters are ASCII, and need no call
		case 'a' <= r && r <= 'z':
			bare = append(bare, byte(r))
		case 'A' <= r && r <= 'Z':
			bare = append(bare, byte(r-'A'+'a'))
		default:
			bare = AppendBare(bare, r)
		}
	}
	value, ok := v[string(bare)]
	return value, ok
}

func (v vocabulary) valueOf(word string) int {
	value, _ := v.lookUp(word)
	return value
}

// table returns the vocabulary of the words in each entry. It is built on first use.
func table(entries map[int]string) func() vocabulary {
	return sync.OnceValue(func() vocabulary {
		values := vocabulary{}
		for value, words := range entries {
			for word := range strings.FieldsSeq(words) {
				values[Bare(word)] = value
			}
		}
		return values
	})
}

var numberWords = table(map[int]string{
	0:   "zero nil null zéro cero ноль 零",
	1:   "one first ein eins eine einen un une uno una um uma een один одна satu premier primero 一 壹 壱",
	2:   "two second twice zwei deux dos due dois duas twee два две двух dua 二 两 兩 贰 貳 弐",
	3:   "three third drei trois tres tre drie три трех tiga 三 叁 參 参",
	4:   "four fourth vier quatre cuatro quattro quatro четыре empat 四 肆",
	5:   "five fifth fünf cinq cinco cinque vijf пять пяти lima 五 伍",
	6:   "six sixth sechs seis sei zes шесть enam 六 陆 陸",
	7:   "seven seventh sieben sept siete sette sete zeven семь tujuh 七 柒",
	8:   "eight eighth acht huit ocho otto oito восемь delapan 八 捌",
	9:   "nine ninth neun neuf nueve nove negen девять sembilan 九 玖",
	10:  "ten tenth zehn dix diez dieci dez tien десять десяти sepuluh 十 拾",
	11:  "eleven eleventh elf onze once undici",
	12:  "twelve twelfth dozen zwölf douze doce dodici doze twaalf двенадцать",
	13:  "thirteen thirteenth dreizehn treize trece tredici treze dertien",
	14:  "fourteen fourteenth vierzehn quatorze catorce quattordici catorze veertien",
	15:  "fifteen fifteenth fünfzehn quinze quince quindici vijftien",
	16:  "sixteen sixteenth sechzehn seize dieciséis sedici dezesseis zestien",
	17:  "seventeen seventeenth siebzehn diecisiete diciassette dezessete zeventien",
	18:  "eighteen eighteenth achtzehn dieciocho diciotto dezoito achttien",
	19:  "nineteen nineteenth neunzehn diecinueve diciannove dezenove negentien",
	20:  "twenty twentieth zwanzig vingt veinte venti vinte twintig двадцать",
	30:  "thirty thirtieth dreißig trente treinta trenta trinta dertig тридцать",
	40:  "forty vierzig quarante cuarenta quaranta quarenta veertig сорок", //nolint:misspell // French
	50:  "fifty fünfzig cinquante cincuenta cinquanta cinquenta vijftig пятьдесят",
	60:  "sixty sechzig soixante sesenta sessanta sessenta zestig шестьдесят",
	70:  "seventy siebzig setenta settanta zeventig",
	80:  "eighty achtzig ochenta ottanta oitenta tachtig",
	90:  "ninety neunzig noventa novanta negentig девяносто",
	100: "hundred hundert einhundert cien ciento cento cem honderd сто 百 佰",
	200: "doscientos duzentos duecento zweihundert двести",
	300: "trescientos trezentos trecento dreihundert триста",
	400: "cuatrocientos quatrocentos quattrocento vierhundert четыреста",
	500: "quinientos quinhentos cinquecento fünfhundert пятьсот",
	600: "seiscientos seiscentos seicento sechshundert шестьсот",
	700: "setecientos setecentos settecento siebenhundert семьсот",
	800: "ochocientos oitocentos ottocento achthundert восемьсот",
	900: "novecientos novecentos novecento neunhundert девятьсот",
})

// NumberWord returns the value of a word for a number under a thousand, cardinal or ordinal.
func NumberWord(word string) (int, bool) { return numberWords().lookUp(word) }

var scaleWords = table(map[int]string{
	3: "thousand thousands tausend tsd teur mille milliers mil miles mila migliaia milhares duizend ribu ribuan rb " +
		"тыс тысяч тысячи тысячах tys bin ألف हज़ार nghìn 千 仟 천",
	4: "万 萬 만",
	5: "lakh lakhs lac lacs लाख",
	6: "million millions mn mln mio mill millionen millón millones milione milioni milhão milhões miljoen juta jutaan jt " +
		"млн миллион миллиона миллионов миллионах milyon مليون triệu 百万 百萬 백만",
	7: "crore crores cr करोड़",
	8: "亿 億 억",
	9: "billion billions bn bln mrd mld md mds milliarde milliarden milliard milliards miliardo miliardi bilhão bilhões miljard miliar " +
		"млрд миллиард миллиарда миллиардов milyar مليار tỷ",
	12: "trillion trillions tn trn triliun трлн 兆 조",
})

var scaleLetters = table(map[int]string{3: "k", 6: "m mm mil mi", 9: "b"})

// ScaleWord returns the power of ten that a word such as million stands for, or 0.
func ScaleWord(word string) int { return scaleWords().valueOf(word) }

// ScaleLetter is ScaleWord for the short forms, as in 5k, which as often mean something else.
func ScaleLetter(word string) int { return scaleLetters().valueOf(word) }

// monthNames are in English, German, French, Spanish, Italian, Portuguese and Dutch.
var monthNames = [12]string{
	"january januar janvier enero gennaio janeiro januari",
	"february februar février febrero febbraio fevereiro februari",
	"march märz mars marzo março maart",
	"april avril abril aprile",
	"may mai mayo maggio maio mei",
	"june juni juin junio giugno junho",
	"july juli juillet julio luglio julho",
	"august août agosto augustus",
	"september septembre septiembre settembre setembro",
	"october oktober octobre octubre ottobre outubro",
	"november novembre noviembre novembro",
	"december dezember décembre diciembre dicembre dezembro",
}

// moreMonthNames go with monthNames. They are in Russian, Ukrainian, Polish, Czech, Turkish,
// Indonesian, Malay, Swedish, Romanian, Greek, Arabic, Hindi, Finnish and Hungarian, in the forms that dates use.
var moreMonthNames = [12]string{
	"jänner января январь січня stycznia styczeń ledna ocak ianuarie ιανουαρίου يناير जनवरी tammikuuta",
	"февраля февраль лютого lutego luty února şubat februarie φεβρουαρίου فبراير फरवरी फ़रवरी helmikuuta",
	"maerz mrz mrt марта березня marca marzec března mart maret mac martie μαρτίου مارس मार्च maaliskuuta március",
	"апреля апрель квітня kwietnia kwiecień dubna nisan aprilie απριλίου أبريل अप्रैल huhtikuuta április",
	"мая май травня maja května mayıs μαΐου مايو मई toukokuuta május",
	"июня июнь червня czerwca czerwiec června haziran iunie ιουνίου يونيو जून kesäkuuta június",
	"июля июль липня lipca lipiec července temmuz julai iulie ιουλίου يوليو जुलाई heinäkuuta július",
	"августа серпня sierpnia sierpień srpna ağustos agustus agt ogos augusti αυγούστου أغسطس अगस्त elokuuta augusztus",
	"сентября сентябрь вересня września wrzesień září eylül setiembre septembrie σεπτεμβρίου سبتمبر सितंबर सितम्बर syyskuuta szeptember",
	"октября октябрь жовтня października října ekim octombrie οκτωβρίου أكتوبر अक्टूबर lokakuuta",
	"ноября ноябрь листопада listopada listopadu kasım noiembrie νοεμβρίου نوفمبر नवंबर नवम्बर marraskuuta",
	"декабря декабрь грудня grudnia grudzień prosince aralık desember disember decembrie δεκεμβρίου ديسمبر दिसंबर दिसम्बर joulukuuta",
}

// monthWords has each month's names and their starts. Those of monthNames come first: mar is March,
// though it starts November in Finnish.
var monthWords = sync.OnceValue(func() vocabulary {
	months := monthStarts(moreMonthNames)
	maps.Copy(months, monthStarts(monthNames))
	return months
})

// monthStarts has 0 for a start that two months share.
func monthStarts(names [12]string) vocabulary {
	months := vocabulary{}
	for i := range names {
		for start := range startsOf(names[i]) {
			if other, taken := months[start]; taken && other != i+1 {
				months[start] = 0
			} else {
				months[start] = i + 1
			}
		}
	}
	return months
}

// sureMonthWords leaves out the starts of moreMonthNames, which neighbouring languages have for other
// months: lip is July in Polish and June in Croatian. The same goes for listopad, even in full.
var sureMonthWords = sync.OnceValue(func() vocabulary {
	months := vocabulary{}
	for i := range monthNames {
		for start := range startsOf(monthNames[i]) {
			months[start] = i + 1
		}
		for name := range strings.FieldsSeq(moreMonthNames[i]) {
			months[Bare(name)] = i + 1
		}
	}
	delete(months, "listopada")
	delete(months, "listopadu")
	return months
})

// startsOf yields each of some names as Bare spells it, and its starts of three letters or more.
func startsOf(names string) iter.Seq[string] {
	const shortest = 3
	return func(yield func(string) bool) {
		for name := range strings.FieldsSeq(names) {
			letters := []rune(Bare(name))
			for end := min(len(letters), shortest); end <= len(letters); end++ {
				if !yield(string(letters[:end])) {
					return
				}
			}
		}
	}
}

// monthWord returns the month that a word names or is short for, or 0.
func monthWord(word string) int { return monthWords().valueOf(word) }

// isSureMonth reports whether a word can name only one month, whatever its language.
func isSureMonth(word string) bool { return sureMonthWords().valueOf(word) != 0 }

var dateFillers = table(map[int]string{1: "st nd rd th er º of the day de del días mes tháng năm 年 月 日 년 월 일"})

// isDateFiller reports whether a word may stand between the parts of a date.
func isDateFiller(word string) bool {
	return len(word) <= len("tháng") && dateFillers().valueOf(word) != 0
}

var pageWords = table(map[int]string{1: "page pg seite blatt página pagina strona sida side sayfa стр страница 第"})

// IsPageWord reports whether a word comes before the number of a page.
func IsPageWord(word string) bool { return pageWords().valueOf(word) != 0 }

var totalWords = table(map[int]string{1: "total totals totale totaal due payable gesamt gesamtbetrag summe итого"})

// IsTotalWord reports whether a word labels what a bill comes to.
func IsTotalWord(word string) bool { return totalWords().valueOf(word) != 0 }

// IsCodeAndWord reports whether a currency's ISO code is an English word too.
func IsCodeAndWord(code string) bool {
	return slices.Contains([]string{"ALL", "BOB", "COP", "CUP", "GEL", "MAD", "MOP", "PEN", "TOP", "TRY"}, code)
}

// nations are the words that say whose dollar, peso, pound, rupee or krone is meant.
var nations = map[string]string{
	"canadian": "CAD", "australian": "AUD", "zealand": "NZD", "singapore": "SGD", "kong": "HKD", "taiwan": "TWD", "american": "USD",
	"mexican": "MXN", "argentine": "ARS", "colombian": "COP", "chilean": "CLP", "philippine": "PHP", "egyptian": "EGP",
	"indian": "INR", "pakistani": "PKR", "swedish": "SEK", "norwegian": "NOK", "danish": "DKK",
}

// CurrencyOf returns the ISO code that a word gives to the sign or name after it, as in CAD $ and Canadian dollars, or "".
func CurrencyOf(word string) string {
	if IsCurrencyCode(word) && !IsCodeAndWord(word) {
		return word
	}
	return nations[strings.ToLower(word)]
}

// currencyNames are the names and local signs that CLDR's narrow symbols lack.
var currencyNames = map[string]string{
	"USD": "dollar dollars dólares 美元 ドル долларов", "EUR": "euro euros teur евро 欧元 ユーロ", "GBP": "pound pounds sterling pfund 英镑",
	"JPY": "yen 円 日元 ￥", "CNY": "yuan renminbi rmb 元 人民币 ￥", "KRW": "won 원", "INR": "rupee rupees rs रुपये", "IDR": "rupiah",
	"MYR": "ringgit", "CHF": "franc francs franken fr sfr", "RUB": "ruble rubles rouble roubles руб рублей", "BRL": "real reais",
	"MXN": "peso pesos", "ARS": "peso pesos", "COP": "peso pesos", "CLP": "peso pesos", "PHP": "peso pesos",
	"CAD": "dollar dollars", "AUD": "dollar dollars", "NZD": "dollar dollars", "SGD": "dollar dollars", "HKD": "dollar dollars 港元",
	"SEK": "krona kronor", "NOK": "krone kroner", "DKK": "krone kroner", "PLN": "złoty złotych", "CZK": "koruna korun", "HUF": "forint",
	"TRY": "lira tl", "THB": "baht บาท", "VND": "đồng đ", "ZAR": "rand", "AED": "dirham dirhams درهم", "SAR": "riyal riyals ريال",
	"ILS": "shekel shekels nis", "UAH": "hryvnia грн", "NGN": "naira", "PKR": "rupee rupees", "TWD": "元",
}

// CurrencySigns returns the symbols and names of the currency with that ISO code.
func CurrencySigns(code string) []string {
	unit, err := currency.ParseISO(code)
	if err != nil {
		return nil
	}
	return append([]string{fmt.Sprint(currency.NarrowSymbol(unit))}, strings.Fields(currencyNames[code])...)
}

// DollarAtEnd returns the code of the dollar sign that ends text and names its country, as C$ does.
func DollarAtEnd(text string) (code string, named bool) {
	for size := min(len("US$"), len(text)); size > 1 && !named; size-- {
		code, named = dollars[text[len(text)-size:]]
	}
	return code, named
}

// Figure reads digits and marks as an amount with that decimal mark, and returns a JSON number.
func Figure(figure string, decimalMark byte) (string, bool) {
	if decimalMark == '.' && IsNumber(figure) { // most are, and need no copy
		return figure, WithinLimits(figure)
	}
	return readAmount("", figure, decimalMark)
}
