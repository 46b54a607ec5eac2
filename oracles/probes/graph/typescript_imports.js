// Prints the imports among a tree's JavaScript and TypeScript files, as TypeScript resolves them.
// The files are only parsed.
"use strict";
const fs = require("fs");
const path = require("path");

const [root, listFile, compiler] = process.argv.slice(2);

function fail(message) {
  console.error(message);
  process.exit(1);
}

let ts;
try {
  ts = require(compiler);
} catch {
  fail("TypeScript was not found; name it, as in --typescript node_modules/typescript");
}
if (!ts.resolveModuleName) fail(`TypeScript ${ts.version} has no resolver to call; use version 5`);

const optionsByConfig = new Map();
function optionsFor(file) {
  const found = ts.findConfigFile(path.dirname(file), ts.sys.fileExists) ??
    ts.findConfigFile(path.dirname(file), ts.sys.fileExists, "jsconfig.json");
  if (!optionsByConfig.has(found)) {
    // The config's own list of files is not needed, and is slow to make.
    const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
    const declared = found && ts.getParsedCommandLineOfConfigFile(found, {}, host)?.options;
    const usual = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
    const options = { ...(declared || usual), allowJs: true };
    optionsByConfig.set(found, [options, ts.createModuleResolutionCache(root, (x) => x, options)]);
  }
  return optionsByConfig.get(found);
}

// The specifier that a node imports, and the kind of import if its form alone decides that.
function importIn(node) {
  if (ts.isImportDeclaration(node)) return [node.moduleSpecifier];
  if (ts.isExportDeclaration(node)) return [node.moduleSpecifier, "re-export"];
  if (ts.isExternalModuleReference(node)) return [node.expression, "require"];
  if (ts.isImportTypeNode(node)) return [node.argument.literal, "dynamic"];
  if (!ts.isCallExpression(node)) return [];
  if (node.expression.kind === ts.SyntaxKind.ImportKeyword) return [node.arguments[0], "dynamic"];
  const isRequire = ts.isIdentifier(node.expression) && node.expression.text === "require";
  return isRequire ? [node.arguments[0], "require"] : [];
}

function kindOf(specifier, options) {
  if (specifier.startsWith(".")) return "relative";
  const matches = (pattern) =>
    pattern.includes("*") ? specifier.startsWith(pattern.split("*")[0]) : specifier === pattern;
  if (specifier.startsWith("#") || Object.keys(options.paths ?? {}).some(matches)) return "alias";
  return specifier.startsWith("@") ? "scoped" : "bare";
}

const files = JSON.parse(fs.readFileSync(listFile, "utf8"));
const edges = [];
for (const name of files) {
  const file = path.join(root, name);
  const [options, cache] = optionsFor(file);
  const impliedNodeFormat =
    ts.getImpliedNodeFormatForFile(file, cache.getPackageJsonInfoCache(), ts.sys, options);
  const source = ts.createSourceFile(file, ts.sys.readFile(file) ?? "",
    { languageVersion: ts.ScriptTarget.Latest, impliedNodeFormat }, true);
  for (const pending = [source]; pending.length > 0;) {
    const node = pending.pop();
    ts.forEachChild(node, (child) => void pending.push(child));
    const [specifier, kind] = importIn(node);
    if (!specifier || !ts.isStringLiteralLike(specifier)) continue;
    // Without the mode, a package's conditional exports resolve wrongly.
    const mode = ts.getModeForUsageLocation(source, specifier, options);
    const { resolvedModule } =
      ts.resolveModuleName(specifier.text, file, options, ts.sys, cache, undefined, mode);
    if (!resolvedModule) continue;
    const target = path.relative(root, resolvedModule.resolvedFileName);
    edges.push([name, target, kind ?? kindOf(specifier.text, options)]);
  }
}
process.stdout.write(JSON.stringify({ resolver: `TypeScript ${ts.version}`, files, edges }));
