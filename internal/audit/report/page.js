// The page defines rows and hasValues. Text from the cluster only ever becomes a text node.
const concerns = ["tampered", "stale", "risks"], columns = ["source", "namespace", "kind"];
const rowsPerBatch = 100, examplesPerCard = 2;
const form = document.getElementById("filters");

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), {className});
  node.append(...children);
  return node;
}

function button(text, onClick) {
  return Object.assign(element("button", "", text), {type: "button", onclick: onClick});
}

function urgency(row) {
  const rank = concerns.findIndex(concern => row[concern]);
  return rank < 0 ? concerns.length : rank;
}

function nameOf(row) {
  return row.kind + " " + (row.namespace === "(cluster)" ? "" : row.namespace + "/") + row.name;
}

function tagsOf(row) {
  return concerns.filter(concern => row[concern]).flatMap(concern =>
    (concern === "risks" ? row.risks.split(",") : [row[concern]]).map(text => {
      const tag = element("span", "tag", text);
      tag.dataset.concern = concern;
      return tag;
    }));
}

function valueOf(label, text, otherwise) {
  return element("div", text || otherwise !== "nothing" ? "value" : "value empty",
    element("small", "", label), element("pre", text ? "" : "soft", text ?? otherwise));
}

function drawRow(row) {
  const head = element("div", "", element("b", "", nameOf(row)), " ", element("span", "soft", row.op), element("code", "", row.path), ...tagsOf(row));
  if (!hasValues || row.op === "reordered") {
    return element("div", "row", head);
  }
  return element("div", "row with-values", head,
    valueOf("before", row.before, row.op === "added" ? "nothing" : "not known"),
    valueOf(row.tampered ? "now" : "after", row.after, row.tampered ? "gone" : "nothing"));
}

function drawGroup([source, members]) {
  const list = element("div", ""), more = button("Show more", drawBatch);
  function drawBatch() {
    list.append(...members.slice(list.children.length, list.children.length + rowsPerBatch).map(drawRow));
    more.hidden = list.children.length === members.length;
  }
  drawBatch();
  const count = element("span", "soft", members.length + (members.length === 1 ? " field" : " fields"));
  return Object.assign(element("details", "card group", element("summary", "", element("h2", "", source), count), list, more), {open: true});
}

function filter() {
  const chosen = form.elements, words = chosen.text.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = rows.filter(row =>
    columns.every(column => !chosen[column].value || row[column] === chosen[column].value) &&
    (!chosen.concern.value || row[chosen.concern.value]) &&
    words.every(word => Object.values(row).some(cell => cell.toLowerCase().includes(word))));
  // The rows are in order of urgency, and so the groups are too.
  const groups = new Map();
  for (const row of matching) {
    (groups.get(row.source) ?? groups.set(row.source, []).get(row.source)).push(row);
  }
  document.getElementById("count").textContent = matching.length + " of " + rows.length + " fields";
  document.getElementById("groups").replaceChildren(...[...groups].map(drawGroup));
}

function drawCard(card) {
  const concern = card.dataset.concern, found = rows.filter(row => row[concern]);
  card.querySelector("b").textContent = found.length;
  if (found.length === 0) {
    return;
  }
  card.classList.add("found");
  const examples = found.slice(0, examplesPerCard).map(row => element("li", "", nameOf(row), element("code", "", row.path)));
  card.append(element("ul", "", ...examples), button(found.length === 1 ? "Show it" : "Show all " + found.length, () => {
    form.reset();
    form.elements.concern.value = concern;
    filter();
    form.scrollIntoView();
  }));
}

rows.sort((a, b) => urgency(a) - urgency(b));
document.querySelectorAll("article[data-concern]").forEach(drawCard);
form.addEventListener("input", filter);
form.addEventListener("reset", () => setTimeout(filter));
form.addEventListener("submit", event => event.preventDefault());
filter();
