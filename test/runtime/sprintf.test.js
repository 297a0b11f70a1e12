import { expect, test } from "vitest";
import * as pig from "../../runtime/index.ts";

/** Each argument is `kind value`. */
function sprintf(format, ...args) {
  const kinds = args.map((argument) => argument.split(" ")[0]);
  const values = args.map((argument, i) => pig[kinds[i]].parse(pig.text(argument.split(" ")[1])));
  return pig.sprintf(pig.textFormat(pig.text(format), ...kinds), ...values)?.toString() ?? null;
}

test.each([
  ["%d|%<,12d|%<(d|%<-9d|", ["int -1234567"], "-1234567|  -1,234,567|(1234567)|-1234567 |"],
  ["%2$s %1$+05d %s", ["int 7", "chararray né"], "né +0007 7"],
  ["%x %#X %o", ["int -1", "long -2", "biginteger -8"], "ffffffff 0XFFFFFFFFFFFFFFFE -10"],
  ["%.2f %.0f %.1f", ["double 1.005", "double 2.5", "double -0.01"], "1.01 3 -0.0"],
  [
    "%,.1f %010.3f",
    ["double 1e21", "bigdecimal -2.0005"],
    "1,000,000,000,000,000,000,000.0 -00002.001",
  ],
  [
    "%.2e %g %G",
    ["double 9.999", "double 0.0001", "double 999999.9"],
    "1.00e+01 0.000100000 1.00000E+06",
  ],
  [
    "%.15e %.1e %.1e %.1e",
    ["double 999.9999999999999", "double 0", "double -0.00123", "double 2.5e-305"],
    "9.999999999999999e+02 0.0e+00 -1.2e-03 2.5e-305",
  ],
  ["%08f %+f", ["double NaN", "double Infinity"], "     NaN +Infinity"],
  ["%-4.2S|%b|%c|%%%n", ["chararray éab", "int 0", "int 233"], "ÉA  |true|é|%\n"],
  ["%tF %<tT %<Tb", ["datetime 2020-03-05T10:15:32+01:00"], "2020-03-05 10:15:32 MAR"],
  ["%s %<d %<.1f", ["bytearray 007"], "007 7 7.0"],
  ["%d", ["bytearray abc"], null],
])("%s of %j", (format, args, expected) => {
  expect(sprintf(format, ...args)).toBe(expected);
});

test.each([
  ["%d", "can't take this chararray"],
  ["%s %s", "has no argument"],
  ["100%", "is no conversion"],
  ["%-s", "needs a width"],
  ["%,s", 'can\'t have ","'],
  ["%h", "isn't supported"],
  ["%999999999s", "is wider than the limit"],
])("refuses %s", (format, reason) => {
  expect(() => sprintf(format, "chararray a")).toThrow(reason);
});
