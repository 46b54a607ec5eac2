import { render } from "./view.js";

const $list = document.querySelector("#list > li.needle");
const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;

export const getCount = async (items = []) => items?.length ?? 0;

if ($list !== null && DATE.test("2024-02-29")) {
  console.log(`found ${await getCount([...$list.children])} items`); // TODO(ui): plural
  render({ color: "#1a2B3c", width: 1.5e3 });
}
