// The tables hold what javax.xml.xpath of OpenJDK 17 gives, with null where it throws.
import { expect, test } from "vitest";
import { text, xpathText, xpathTexts } from "../../runtime/index.js";

const SHOP = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE shop [<!ELEMENT shop ANY><!-- ]> -->]>
<shop xmlns:k="urn:kinds" name="Tea &amp; Co" city='Malmö' xml:lang="sv-SE">
  <item id="1" price="2.5">tea<!-- loose --><k:tag>hot</k:tag></item>
  <item id="2" price="10">j&#97;m <![CDATA[<&>]]> &#x1F600;</item>
  <?print twice?>
  <box><item id="3" price="x"><item id="4"/></item></box>
  <div xmlns="urn:other"> 6 </div>
</shop>`;

const valueOf = (xml, path, anyNamespace = true) =>
  xpathText(text(xml), text(path), anyNamespace)?.toString() ?? null;

test.for([
  ["shop/item", "teahot"],
  ["shop/item[2]", "jam <&> 😀"],
  ["shop/item[last()]/@price", "10"],
  ["/shop/@*", "Malmö"],
  ["/shop/@name", "Tea & Co"],
  ["count(//item)", "4"],
  ["count(//item[1])", "3"],
  ["count(//item//item)", "1"],
  ["(//item)[3]/@id", "3"],
  ["//item[@price > 3]/@id", "2"],
  ["//item[@price != 10][2]/@id", ""],
  ["//item[not(@price)]/../@id", "3"],
  ["//item[. = 'teahot']/@id", "1"],
  ["//item[tag]/text()", "tea"],
  ["shop/item/tag", "hot"],
  ["//comment()", " loose "],
  ["//processing-instruction('print')", "twice"],
  ["count(shop/node())", "11"],
  ["count(//*)", "8"],
  ["//item[@id=4]/ancestor::*[1]/@id", "3"],
  ["count(//item[@id=4]/ancestor-or-self::node())", "5"],
  ["shop/box/preceding-sibling::item[1]/@id", "2"],
  ["shop/box/preceding::*[2]", "hot"],
  ["shop/item[1]/following-sibling::*[2]/item/@id", "3"],
  ["count(shop/item[1]/following::item)", "3"],
  ["count(//item/..)", "3"],
  ["(//box/item | shop/item | //item)[position() = last() - 1]/@id", "3"],
  ["//@id = 3", "true"],
  ["//@id != //@id", "true"],
  ["//none = //none", "false"],
  ["//none = false()", "true"],
  ["//@price < //@id", "true"],
  ["'1.0' = 1", "true"],
  ["'1.0' = '1'", "false"],
  ["true() = 'x'", "true"],
  ["1 < 2 < 2", "true"],
  ["shop/div div 4", "1.5"],
  ["shop/div * -2 + 7 mod 4", "-9"],
  ["1 div 0", "Infinity"],
  ["0 div 0", "NaN"],
  ["-0", "0"],
  ["1 div 10000000", "0.0000001"],
  ["1000000000000 * 1000000000000 > 1", "true"],
  ["10000000000 * 1000000000000", "10000000000000000000000"],
  ["number('1e3')", "NaN"],
  ["sum(shop/item/@price)", "12.5"],
  ["sum(//@price)", "NaN"],
  ["round(2.5) + floor(-1.5) + ceiling(1.2)", "3"],
  ["1 = 2 or 2 = 2 and 3 = 3", "true"],
  ["concat(shop/@city, ' ', 1, true())", "Malmö 1true"],
  ["substring('12345', 1.5, 2.6)", "234"],
  ["substring('12345', 0)", "12345"],
  ["substring-before(shop/@name, ' ')", "Tea"],
  ["substring-after(shop/@name, ' ')", "& Co"],
  ["substring-before('ab', 'x')", ""],
  ["string-length(shop/item[2])", "10"],
  ["normalize-space(shop)", "teahot jam <&> 😀 6"],
  ["translate(shop/@city, 'aöM', 'AO')", "AlmO"],
  ["//item[starts-with(., 'j') and contains(., '&')]/@id", "2"],
  ["name(shop/item/*)", "k:tag"],
  ["local-name(shop/item/*)", "tag"],
  ["id('1')", ""],
  ["shop[", null],
  ["shop/item)", null],
  ["count()", null],
  ["count(1)", null],
  ["upper-case('a')", null],
  ["sideways::a", null],
  ["$price", null],
  ["'open", null],
  ["", null],
])("the path %j", ([path, expected]) => {
  expect(valueOf(SHOP, path)).toBe(expected);
});

test.for([
  ["count(//item[lang('sv')])", "4"],
  ["shop/item/tag", ""],
  ["shop/item/k:tag", "hot"],
  ["count(shop/item/k:*)", "1"],
  ["shop/div", ""],
  ["shop/*[local-name() = 'div']", " 6 "],
  ["namespace-uri(shop/*[last()])", "urn:other"],
  ["shop/namespace::k", "urn:kinds"],
])("the path %j, where namespaces count", ([path, expected]) => {
  expect(valueOf(SHOP, path, false)).toBe(expected);
});

test.for([
  ["<a>x\r\ny\rz</a>", "x\ny\nz"],
  ["<a b='1\n2&#10;3'/>", "1 2\n3"],
  ["<é.1\n>x</é.1 >\n<!-- end -->", "x"],
  ["<a>]]</a>", "]]"],
  ["", null],
  ["text", null],
  ["<a>", null],
  ["<a></b>", null],
  ["<a></ab>", null],
  ["<a/><a/>", null],
  ["<a/>x", null],
  [" <?xml version='1.0'?><a/>", null],
  ["<1a/>", null],
  ["<a b/>", null],
  ["<a b=1/>", null],
  ["<a b='1'c='2'/>", null],
  ["<a b='1' c='2' b='3'/>", null],
  ["<a b='<'/>", null],
  ["<a>&nbsp;</a>", null],
  ["<a>a & b</a>", null],
  ["<a>&#0;</a>", null],
  ["<a>&#xD800;</a>", null],
  ["<a>\u0001</a>", null],
  ["<a>]]></a>", null],
  ["<a><!-- -- --></a>", null],
  ["<a><![CDATA[x</a>", null],
  ["<![CDATA[x]]><a/>", null],
])("the document %j", ([xml, expected]) => {
  expect(valueOf(xml, "concat(., */@b)")).toBe(expected);
});

test("XPathAll gives each node's own texts and the first of each of its elements", () => {
  const all = (path) =>
    xpathTexts(text(SHOP), text(path), true)?.map((one) => one?.value.toString() ?? null) ?? null;
  expect(all("shop/item")).toEqual(["tea, hot", "jam <&> 😀", null, null]);
  expect(all("//item/@price")).toEqual(["2.5", "10", "x"]);
  expect(all("count(//item)")).toBeNull();
});

test("a DTD's entities are neither expanded nor fetched", () => {
  for (const entity of ['"x"', 'SYSTEM "package.json"'])
    expect(valueOf(`<!DOCTYPE a [<!ENTITY e ${entity}>]><a>&e;</a>`, "a")).toBeNull();
});

test("documents may be very deep or wide", () => {
  const count = 200_000;
  const deep = `${"<a>".repeat(count)}x${"</a>".repeat(count)}`;
  expect(valueOf(deep, "concat(count(//a//a), count(//a/..), .)")).toBe(`${count - 1}${count}x`);
  const wide = `<a>${"<b/>".repeat(count)}</a>`;
  for (const axis of ["following", "following-sibling", "preceding", "preceding-sibling"])
    expect(valueOf(wide, `count(a/b/${axis}::b[2])`)).toBe(String(count - 2));
  const attributes = Array.from({ length: count }, (_, i) => ` a${i}="1"`).join("");
  expect(valueOf(`<a${attributes}/>`, "sum(a/@*)")).toBe(String(count));
});
