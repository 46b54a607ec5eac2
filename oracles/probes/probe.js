// The probe for Node's RegExp (docs/probe-protocol.md).
"use strict";

const fs = require("fs");
const readline = require("readline");

const OFFERS = "offers=with-groups,test,prefix,names,replace,split";
const OPTIONS = new Map([
  ["ignore-case", "i"],
  ["multiline", "m"],
  ["dotall", "s"],
]);

const decode = (hex) => Buffer.from(hex, "hex").toString();
const hexOf = (text) => (text === undefined ? "-" : Buffer.from(text).toString("hex"));
const describe = (error) => `${error.name} ${hexOf(error.message)}`;
const spans = (found) => Array.from(found, (span) => span ?? [-1, -1]).join(",") || "-";
// Not process.stdout: it may queue writes while a pipe is full, and a hang would then be blamed
// on an earlier request. Reading through fs as well leaves both descriptors blocking.
const send = (...fields) => fs.writeFileSync(1, fields.join("\t") + "\n");

function ask(regex, subject, flags) {
  if (flags.has("replace")) return "=" + hexOf(subject.replace(regex, decode(flags.get("template"))));
  if (flags.has("split")) {
    return "=" + subject.split(regex, flags.get("limit")).map((piece) => hexOf(piece) + ";").join("");
  }
  if (flags.has("test")) return regex.test(subject) ? "+" : "-";
  if (flags.has("all")) {
    const matches = Array.from(subject.matchAll(regex));
    if (flags.has("with-groups")) return matches.map((m) => spans(m.indices) + ";").join("") || "-";
    return spans(matches.map((match) => [match.index, match.index + match[0].length]));
  }
  const indices = regex.exec(subject)?.indices;
  if (!indices || !flags.has("names")) return spans(indices ?? []);
  const names = flags.get("groups").split(":").filter(Boolean);
  return spans([indices[0], ...names.map((name) => indices.groups[name])]);
}

function search(regex, subject, start, flags) {
  try {
    regex.lastIndex = start;
    return ask(regex, subject, flags);
  } catch (error) {
    return error instanceof RangeError ? "limit" : `error ${describe(error)}`;
  }
}

function answer(flags, start, pattern, subjects) {
  // u reads code points, d records the groups' offsets, and only g and y honour lastIndex.
  let mode = flags.has("all") && !flags.has("with-groups") ? "u" : "ud";
  mode += flags.has("prefix") ? "y" : flags.has("all") || start > 0 ? "g" : "";
  for (const flag of flags.keys()) mode += OPTIONS.get(flag) ?? "";
  try {
    const regex = new RegExp(pattern, mode);
    return subjects.map((subject) => search(regex, subject, start, flags));
  } catch (error) {
    return [`refused ${describe(error)}`];
  }
}

const { node, unicode } = process.versions;
const tables = unicode ? `unicode=${unicode}` : "tables=ascii";
send("build", `version=${node}`, "offsets=utf-16", tables, OFFERS);

const input = fs.createReadStream(null, { fd: 0 });
readline.createInterface({ input }).on("line", (line) => {
  const [id, flags, start, ...texts] = line.split("\t");
  const [pattern, ...subjects] = texts.map(decode);
  const options = new Map(flags.split(",").map((flag) => flag.split("=")));
  send(id, ...answer(options, Number(start), pattern, subjects));
});
