import { format } from "prettier";

export function formatted(code: string): Promise<string> {
  return format(code, { parser: "babel-ts", printWidth: 100 });
}
