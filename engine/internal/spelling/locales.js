// Prints locales.txt from the CLDR data in Node's Intl:
//
//	node locales.js > locales.txt
//
// Each line has a decimal mark, the order of a date in figures, and the locales that write them so.
const letters = [..."abcdefghijklmnopqrstuvwxyz"];
const pairs = letters.flatMap((a) => letters.map((b) => a + b));
const isOwn = (tag) => Intl.getCanonicalLocales(tag)[0] === tag && new Intl.NumberFormat(tag).resolvedOptions().locale === tag;

const codes = [...pairs, ...pairs.flatMap((a) => letters.map((b) => a + b))];
const languages = Intl.NumberFormat.supportedLocalesOf(codes).filter((tag) => !tag.includes("-") && isOwn(tag));
const regionNames = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
const regions = [...pairs.map((code) => code.toUpperCase()), "001", "150", "419"].filter((code) => regionNames.of(code));
const scripts = "Adlm Arab Beng Cyrl Deva Guru Hans Hant Latn Olck Orya Telu Tfng Vaii".split(" ");
const extend = (tags, subtags) => tags.flatMap((tag) => subtags.map((subtag) => `${tag}-${subtag}`)).filter(isOwn);
const written = [...languages, ...extend(languages, scripts)];

function conventions(tag) {
  const latin = { numberingSystem: "latn", calendar: "gregory" };
  const mark = new Intl.NumberFormat(tag, latin).formatToParts(1.5).find((part) => part.type === "decimal").value;
  const parts = new Intl.DateTimeFormat(tag, { ...latin, year: "numeric", month: "numeric", day: "numeric" }).formatToParts(0);
  return mark + " " + parts.filter((part) => ["year", "month", "day"].includes(part.type)).map((part) => part.type[0]).join("");
}

const lines = {};
for (const tag of [...new Set([...written, ...extend(written, regions)])].sort()) (lines[conventions(tag)] ??= []).push(tag);
console.log(`# CLDR ${process.versions.cldr}, © Unicode, Inc., under the Unicode License. Made by locales.js.`);
for (const line of Object.keys(lines).sort()) console.log(line, lines[line].join(" "));
