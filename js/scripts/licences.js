// Writes dist/THIRD-PARTY.md, since the libraries that are compiled into the package ask for their notices.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const crates = readdirSync("build").flatMap((name) => JSON.parse(readFileSync(`build/${name}/libraries.json`, "utf8")));

const librariesByText = new Map();
for (const folder of new Set([...crates.sort(), "node_modules/fflate", "node_modules/smol-toml"])) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const licences = files
    .map((file) => join(file.parentPath, file.name))
    .filter((path) => /^.(licen[cs]e|copyright)/i.test(path.slice(folder.length)));
  const texts = licences.map((path) => readFileSync(path, "utf8").trim());
  for (const text of texts.length > 0 ? texts : ["See its source, which has no file with a licence."]) {
    librariesByText.set(text, [...(librariesByText.get(text) ?? []), basename(folder)]);
  }
}

const start =
  "# Libraries in this package\n\nThe source of each is on crates.io, or for fflate and smol-toml on npm.\n";
const sections = [...librariesByText].map(([text, names]) => `## ${names.join(", ")}\n\n\`\`\`text\n${text}\n\`\`\`\n`);
writeFileSync("dist/THIRD-PARTY.md", [start, ...sections].join("\n"));
