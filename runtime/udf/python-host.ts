/**
 * The program that runs a file's Python functions. Requests come as lines of JSON on descriptor 3, and
 * replies go to 4. The first request is the file, and each later one a function with a list of calls.
 * python-values.ts has the other end of the encoding.
 */
export const PYTHON_HOST = `
import ast, builtins, copy, datetime, decimal, functools, importlib.util, json, math
import reprlib, signal, sys, traceback, types

class Bytes(bytearray):
    def __str__(self): return self.decode("utf-8", "replace")
    def __hash__(self): return hash(bytes(self))
    tostring = __str__

TAKEN = {
    "tuple": tuple,
    "bag": lambda rows: list(map(tuple, rows)),
    "map": dict,
    "bytearray": lambda digits: Bytes(bytes.fromhex(digits)),
    "bigdecimal": decimal.Decimal,
    "datetime": lambda at: datetime.datetime.fromtimestamp(
        at[0] / 1000, datetime.timezone(datetime.timedelta(milliseconds=at[1]))),
}

def taken(tagged):
    (kind, content), = tagged.items()
    return TAKEN[kind](content)

def given(value):
    if value is None or isinstance(value, (str, bool)): return value
    if isinstance(value, int):
        bits = (value if value >= 0 else ~value).bit_length()
        return value if bits < 32 else ["long" if bits < 64 else "biginteger", str(value)]
    if isinstance(value, float):
        return value if math.isfinite(value) and value % 1 else ["double", json.dumps(value)]
    if isinstance(value, tuple): return ["tuple", [given(item) for item in value]]
    if isinstance(value, dict): return ["map", [[str(key), given(item)] for key, item in value.items()]]
    if isinstance(value, (bytes, bytearray)): return ["bytearray", value.hex()]
    if isinstance(value, decimal.Decimal): return ["bigdecimal", str(value)]
    if isinstance(value, datetime.date): return ["datetime", value.isoformat()]
    if not hasattr(value, "__iter__"): raise TypeError("Pig has no type for " + reprlib.repr(value))
    return ["bag", [[given(item) for item in row] if isinstance(row, tuple) else [given(row)] for row in value]]

def classic_divide(a, b):
    return a // b if isinstance(a, int) and isinstance(b, int) else a / b

class ClassicDivision(ast.NodeTransformer):
    def divide(self, left, right):
        return ast.Call(ast.Name("classic_divide", ast.Load()), [left, right], [])
    def visit_BinOp(self, node):
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div): return node
        return ast.copy_location(self.divide(node.left, node.right), node)
    def visit_AugAssign(self, node):
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div): return node
        old = copy.copy(node.target)
        old.ctx = ast.Load()
        return ast.copy_location(ast.Assign([node.target], self.divide(old, node.value)), node)

class Sources:
    def find_spec(self, name, path, target=None):
        return importlib.util.spec_from_loader(name, self) if name in script["helpers"] else None
    def create_module(self, spec): return None
    def exec_module(self, module):
        run(script["helpers"][module.__name__], module.__name__ + ".py", module)

def run(lines, file, module):
    own_files.add(file)
    tree = ast.parse(chr(10).join(lines), file)
    future = [name.name for node in tree.body if getattr(node, "module", 0) == "__future__" for name in node.names]
    if script["jython"] and "division" not in future:
        tree = ast.fix_missing_locations(ClassicDivision().visit(tree))
    exec(compile(tree, file, "exec"), vars(module))

@functools.lru_cache(None)
def loaded():
    mark = lambda *schema, **options: lambda function: function
    marks = dict(outputSchema=mark, outputSchemaFunction=mark, schemaFunction=mark)
    vars(sys.modules.setdefault("pig_util", types.ModuleType("pig_util"))).update(marks)
    vars(builtins).update(marks)
    if script["jython"]:
        vars(builtins).update(classic_divide=classic_divide, unicode=str, basestring=str, long=int,
                              unichr=chr, xrange=range, reduce=functools.reduce)
    sys.meta_path.insert(0, Sources())
    module = sys.modules["__lib__"] = types.ModuleType("__lib__")
    module.__file__ = script["file"]
    run(script["lines"], script["file"], module)
    return module

def answer(name, calls):
    results = []
    try:
        function = getattr(loaded(), name)
        for arguments in calls: results.append(given(function(*arguments)))
        return {"results": results}
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own_files]
        shown = reprlib.Repr()
        shown.maxstring = shown.maxother = 200
        return {"results": results, "failure": {
            "arguments": ", ".join(map(shown.repr, calls[len(results)])),
            "place": "%s:%d" % (frames[-1].filename, frames[-1].lineno) if frames else script["file"],
            "reason": "%s: %s" % (type(error).__name__, error),
        }}

signal.signal(signal.SIGINT, signal.SIG_DFL)
own_files = set()
requests, replies = open(3, "rb"), open(4, "w")
script = json.loads(requests.readline())
decode = json.JSONDecoder(object_hook=taken).decode
for request in requests:
    print(json.dumps(answer(*decode(request.decode()))), file=replies, flush=True)
`;
