// What is timed, by the families of docs/functions.md. The names are those of columns.js.
const each = (names, args) => names.split(" ").map((name) => `${name}(${args})`);

export const DEFINITIONS = `
DEFINE Quartiles Quantile('5');
DEFINE ByName DistinctBy('0');
DEFINE UpToThree CountDistinctUpTo('3');
DEFINE Sessions Sessionize('30m');
DEFINE SessionsIn SessionCount('30m');
DEFINE Largest ExtremalTupleByNthField('2', 'max');
DEFINE Filter64 BuildBloom('jenkins', 'fixed', '64', '3');
`;

export const FAMILIES = {
  Aggregates: [
    ...each("COUNT COUNT_STAR IsEmpty", "pairs"),
    ...each("SUM AVG MIN MAX", "points.a"),
    "MAX(pairs.name)",
  ],
  "Sizes and tokens": ["SIZE(accented)", "SIZE(tags)", "TOKENIZE(line)"],
  Text: [
    ...each("UPPER LOWER UCFIRST LCFIRST TRIM LTRIM RTRIM", "line"),
    ...each("CONCAT INDEXOF LAST_INDEX_OF STARTSWITH ENDSWITH EqualsIgnoreCase", "line, word"),
    "UPPER(accented)",
    "SUBSTRING(accented, 3, 12)",
    "SPRINTF('%s %5d %.2f', word, n, x)",
    "UniqueID()",
  ],
  "Regular expressions": [
    "REGEX_EXTRACT(url, 'q=(\\\\w+)', 1)",
    "REGEX_EXTRACT_ALL(url, '(\\\\w+)://([^/]+)(.*)')",
    "REGEX_SEARCH(line, '(t\\\\w+)')",
    "REPLACE(line, '[aeiou]+', '_')",
    "REPLACE_MULTI(line, ['a'#'b', 'e+'#'c'])",
    "RegexMatch(line, '.*t[aeiou].*')",
    ...each("STRSPLIT STRSPLITTOBAG", "line, ' '"),
  ],
  "Making tuples, bags and maps": each("TOTUPLE TOBAG TOMAP", "word, n"),
  Datetimes: [
    "ToDate(iso)",
    "ToDate(millis)",
    "ToDate(stamp, 'yyyy-MM-dd HH:mm:ss')",
    "ToDate(stamp, 'yyyy-MM-dd HH:mm:ss', 'Asia/Tokyo')",
    "ToString(time, 'EEE, d MMM yyyy')",
    ...each("ToString ToUnixTime GetYear GetHour GetWeek", "time"),
    ...each("AddDuration SubtractDuration", "time, 'P1M2DT3H'"),
    ...each("MonthsBetween DaysBetween", "time, time2"),
  ],
  "Piggybank: dates as text": [
    "CustomFormatToISO(stamp, 'yyyy-MM-dd HH:mm:ss')",
    ...each("ISOToUnix ISOToMonth ISOToWeek ISOToHour", "iso"),
    "UnixToISO(millis)",
    ...each("ISOMonthsBetween ISODaysBetween", "iso, iso2"),
    "DiffDate(day, '20240101')",
  ],
  Math: [...each("ABS CEIL ROUND SQRT CBRT LOG SIN ATAN TANH", "x"), "ROUND_TO(x, 1)", "RANDOM()"],
  "Piggybank: math": [
    ...each("HYPOT ATAN2 IEEEremainder copySign nextAfter", "x, y"),
    ...each("RINT getExponent ULP", "x"),
    "POW(x, 1.5)",
    ...each("IsNumeric IsInt IsDouble", "digits"),
  ],
  "Piggybank: text": [
    ...each("LENGTH Reverse HashFNV", "line"),
    "Stuff(line, 2, 3, word)",
    "Decode(n, 1, 'one', 2, 'two', 'many')",
    "Bin(n, 'few', 10, 'some', 500, 'many')",
    "DateExtractor(logged)",
    ...each("HostExtractor SearchEngineExtractor SearchTermExtractor SearchQuery", "url"),
    "XPath(xml, 'order/user')",
    "XPath(xml, '//item[price > 500]/@sku')",
    "XPath(xml, 'sum(/order/item/price)')",
    "XPath(feed, 'feed/note')",
    "XPathAll(xml, 'item/price')",
  ],
  "DataFu and Elephant Bird: text": [...each("MD5 SHA", "line"), "JsonStringToMap(json)"],
  "Tuples, bags and maps": [
    "TOP(2, 1, pairs)",
    ...each("Distinct BagToString BagToTuple", "pairs"),
    ...each("DIFF SUBTRACT", "pairs, pairs2"),
    ...each("KEYSET VALUELIST VALUESET INVERSEMAP", "tags"),
    ...each("CubeDimensions RollupDimensions", "word, digits, day"),
  ],
  Statistics: [
    ...each("COR COV", "points.a, points.b"),
    ...each("VAR Quartiles Median StreamingMedian", "points.a"),
    ...each("Largest MaxTupleBy1stField", "pairs"),
  ],
  "Piggybank: windows": [
    "Over(pairs.count, 'sum(int)')",
    "Over(pairs.count, 'avg(int)', 1, 1)",
    "Over(pairs, 'rank', -1, -1, 1)",
    "Stitch(pairs, Over(pairs, 'row_number'))",
  ],
  "DataFu: bags, sets and sessions": [
    ...each("Enumerate ReverseEnumerate ByName CountEach UpToThree UnorderedPairs", "pairs"),
    ...each("BagConcat ZipBags SetUnion SetIntersect SetDifference", "pairs, pairs2"),
    "FirstTupleFromBag(pairs, null)",
    "AppendToBag(pairs, TOTUPLE(word, n))",
    "BagSplit(2, pairs)",
    "BagGroup(pairs, pairs.name)",
    "NullToEmptyBag(pairs)",
    ...each("Sessions SessionsIn", "visits"),
  ],
  "Bloom filters": ["SIZE(Filter64(pairs.name))", "Bloom(Filter64(pairs.name), word)"],
  "Other functions": [
    "Coalesce(word, line)",
    "InUDF(word, 'one', 'two', 'three')",
    "TransposeTupleToBag(x, y)",
    "HaversineDistInMiles(x, y, 48.9, 2.3)",
    "RandInt(1, 6)",
    "RandomUUID()",
  ],
};

/** A call of udfs.ts, and the same without it. */
export const USER_FUNCTIONS = [
  ["my.next(n)", "n + 1"],
  ["my.nextLong(id)", "id + 1L"],
  ["my.mean(x, y)", "(x + y) / 2"],
  ["my.between(x, y, n)", "(x <= n AND n <= y ? true : false)"],
  ["my.size(word)", "SIZE(word)"],
  ["my.size(line)", "SIZE(line)"],
  ["my.size(accented)", "SIZE(accented)"],
  ["my.grade(n)", "(n < 500 ? 'low' : 'high')"],
  ["my.same(line)", "line"],
  ["my.trim(line)", "TRIM(line)"],
  ["my.start(line)", "SUBSTRING(line, 0, 20)"],
  ["my.upper(word)", "UPPER(word)"],
  ["my.upper(line)", "UPPER(line)"],
  ["my.upper(accented)", "UPPER(accented)"],
  ["my.exclaim(word)", "CONCAT(word, '!')"],
  ["my.exclaim(line)", "CONCAT(line, '!')"],
  ["my.joined(word, line)", "CONCAT(word, ': ', line)"],
];
