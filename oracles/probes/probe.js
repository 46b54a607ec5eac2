// The probe for Node's RegExp (docs/probe-protocol.md). Its argument is the mode: u, v or legacy.
"use strict";

const fs = require("fs");
const readline = require("readline");

const OFFERS = "offers=with-groups,test,prefix,names,replace,split,lone-surrogates";
const MODE = { u: "u", v: "v", legacy: "" }[process.argv[2] ?? "u"];
const OPTIONS = new Map([
  ["ignore-case", "i"],
  ["multiline", "m"],
  ["dotall", "s"],
]);

// Text is in WTF-8, which Buffer does not know: a lone surrogate is ED, and six bits in each of two bytes.
function decode(hex) {
  const bytes = Buffer.from(hex, "hex");
  let text = "";
  let done = 0;
  for (let at = bytes.indexOf(0xed); at >= 0; at = bytes.indexOf(0xed, done)) {
    const unit = 0xd000 | ((bytes[at + 1] & 63) << 6) | (bytes[at + 2] & 63);
    text += bytes.toString("utf8", done, at) + String.fromCharCode(unit);
    done = at + 3;
  }
  return text + bytes.toString("utf8", done);
}

function hexOf(text) {
  if (text === undefined) return "-";
  const bytesOf = (character) => {
    const code = character.codePointAt(0);
    if (code >> 11 !== 0xd800 >> 11) return [...Buffer.from(character)];
    return [0xed, 0x80 | ((code >> 6) & 63), 0x80 | (code & 63)];
  };
  const whole = Buffer.from(text);
  return (whole.includes("\ufffd") ? Buffer.from([...text].flatMap(bytesOf)) : whole).toString("hex");
}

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
  // d records the groups' offsets, and only g and y honour lastIndex.
  let mode = MODE + (flags.has("all") && !flags.has("with-groups") ? "" : "d");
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
