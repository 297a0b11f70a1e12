// The build puts a Python file's text in place of its import.
declare module "*.py" {
  const text: string;
  export default text;
}
