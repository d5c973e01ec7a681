package paper

import (
	"errors"
	"strings"
	"testing"
)

var htmlSamples = []sample{
	{"text", "<title>Bill</title><style>p{}</style><script>x='<p>'</script><!-- no --><p>A &amp;\n <b>B</b>C<br>1&nbsp;840<div>end</div>", "Bill\nA & BC\n1\u00a0840\nend\n"},
	{"table", "<table><tr><th>Item<th>Qty<th>Sum<tr><td>Tape,<br>clear<td><td>5.00<tr><td colspan=2>Total<td>6.00</table>end",
		"Item   Qty  Sum\nTape,       5.00\nclear\nTotal       6.00\n\nend\n"},
	{"rows spanned", "<table><tr><td rowspan=2>Leeds<td>a<tr><td>b<tr><td>York<td>c", "Leeds  a\n       b\nYork   c\n"},
	{"tables side by side", "<table><tr><td><p>To<p>Ann</td><td><table><tr><td>No<td>7<tr><td>Date<td>May</table></table>", "To   No    7\nAnn  Date  May\n"},
	{"one long cell", "<table><tr><td>" + strings.Repeat("x", 200) + "<td>a<tr><td>y<td>b", strings.Repeat("x", 200) + "  a\ny" + strings.Repeat(" ", 81) + "b\n"},
	{"huge span", "<table><tr><td colspan=99999999999 rowspan=-1>a<td>b", "a  b\n"},
	{"stray tags", "</td></table><td>a<td>b</tr>c", "c\na  b\n"},
	{"preformatted", "<pre>a   1\nbb  2</pre>c   d", "a   1\nbb  2\nc d\n"},
	{"fields", `Name<input value="Ann"><input type=hidden value=x><input type=checkbox checked>Paid`, "Name Ann ☒ Paid\n"},
	{"XHTML", `<script src="a.js"/><title/><noscript><b>Total</b></noscript>`, "Total\n"},
	{"charset", "<meta http-equiv=Content-Type content='text/html; charset=koi8-r'>\xe9\xd4\xcf\xc7\xcf", "Итого\n"},
	{"stale charset", "<meta charset=iso-8859-1>Café", "Café\n"},
	{"quoted-printable", "<p class=3D\"a\">Caf=C3=A9 12=\r\n34 =3D x=y", "Café 1234 = x=y\n"},
	{"not quoted-printable", `<p class="a">ISSUE=11111 id=3D`, "ISSUE=11111 id=3D\n"},
	{"figures apart", "$12<sup>99</sup> <span>12</span><span>345</span> 1<b>2</b>3", "$12⁹⁹ 12  345 123\n"},
	{"no text", "<img src=a.png>", "a.html has no text"},
}

func TestHTML(t *testing.T) { checkSamples(t, "a.html", htmlSamples) }

func FuzzHTML(f *testing.F) { fuzzReader(f, htmlKind, htmlSamples) }

func TestFlow_EmptyRowsCount(t *testing.T) {
	var f flow
	for range maxTableWork/pieceCost + 1 {
		f.startRow()
	}
	if _, err := f.finish(); !errors.Is(err, errTableWork) {
		t.Errorf("got %v", err)
	}
}

func TestHTML_Limits(t *testing.T) {
	checkSamples(t, "a.html", []sample{
		{"deep elements", strings.Repeat("<div><b>", 10_000) + "Total", "Total\n"},
		{"deep tables", strings.Repeat("<table><td>", 1000), "a.html is past the limit of 100 tables within one another"},
		{"wide table", strings.Repeat("<td>x", 2000), "a.html is past the limit of 1000 columns in a table"},
		{"padding", "<td>" + strings.Repeat("x", 20_000) + "<td>" + strings.Repeat("y<br>", 10_000), "a.html is past the limit of 64 MiB for laying out tables"},
	})
}
