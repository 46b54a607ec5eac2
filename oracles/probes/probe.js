// The probe for Node's RegExp (docs/probe-protocol.md).
"use strict";

const fs = require("fs");
const readline = require("readline");

const OPTIONS = new Map([
  ["ignore-case", "i"],
  ["multiline", "m"],
  ["dotall", "s"],
]);

const decode = (hex) => Buffer.from(hex, "hex").toString();
const describe = (error) => `${error.name} ${Buffer.from(error.message).toString("hex")}`;
// Not process.stdout: it may queue writes while a pipe is full, and a hang would then be blamed
// on an earlier request. Reading through fs as well leaves both descriptors blocking.
const send = (...fields) => fs.writeFileSync(1, fields.join("\t") + "\n");

function search(regex, subject, start, all) {
  try {
    regex.lastIndex = start;
    const spans = all
      ? Array.from(subject.matchAll(regex), (match) => [match.index, match.index + match[0].length])
      : Array.from(regex.exec(subject)?.indices ?? [], (span) => span ?? [-1, -1]);
    return spans.join(",") || "-";
  } catch (error) {
    return error instanceof RangeError ? "limit" : `error ${describe(error)}`;
  }
}

function answer(flags, start, pattern, subjects) {
  const all = flags.includes("all");
  // u reads code points, d records the groups' offsets, and only g honours lastIndex.
  const mode = all ? "ug" : start > 0 ? "udg" : "ud";
  try {
    const regex = new RegExp(pattern, mode + flags.map((flag) => OPTIONS.get(flag) ?? "").join(""));
    return subjects.map((subject) => search(regex, subject, start, all));
  } catch (error) {
    return [`refused ${describe(error)}`];
  }
}

const { node, unicode } = process.versions;
send("build", `version=${node}`, "offsets=utf-16", unicode ? `unicode=${unicode}` : "tables=ascii");

const input = fs.createReadStream(null, { fd: 0 });
readline.createInterface({ input }).on("line", (line) => {
  const [id, flags, start, ...texts] = line.split("\t");
  const [pattern, ...subjects] = texts.map(decode);
  send(id, ...answer(flags.split(","), Number(start), pattern, subjects));
});
