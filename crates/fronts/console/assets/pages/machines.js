import { all, hasRole, post } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { label } from "../lib/words.js";
import { fieldsOf } from "../parts/fields.js";
import { dialog } from "../parts/forms.js";
import { keepLooking, machineApi, machineState, showToken } from "../parts/machine.js";
import { table } from "../parts/table.js";
import { button, card, empty, header, twoLines } from "../parts/ui.js";

const KINDS = { machine: "A machine: one computer", pool: "A pool: many computers behind one name" };

function add() {
  const given = { kind: "machine", name: "", dedicated: false };
  const field = fieldsOf(given);
  async function work() {
    const { kind, ...named } = given;
    const made = await post(`/${kind}s`, named);
    go(machineApi(made));
    showToken(made);
  }
  dialog(
    "Add a machine",
    [
      field.text("name", "Name", { required: true, hint: "Tools choose it by this name." }),
      field.choice("kind", "Kind", KINDS),
      field.check("dedicated", "Dedicated", "Nobody works at it."),
    ],
    { submit: "Add", work },
  );
}

/** @type {import("../parts/table.js").Columns<Machine>} */
const COLUMNS = {
  Name: (machine) => twoLines(h("a", { href: machineApi(machine) }, machine.name), label(machine.kind)),
  State: machineState,
  Workers: ({ workers }) => workers.length,
  Waiting: ({ queue }) => queue.filter(({ position }) => position > 0).length,
  Owner: ({ owner }) => owner,
};

/** @param {Visit} visit */
export async function machinesPage({ me, signal }) {
  const advice =
    "Tools use this server's own browser. Add a machine to reach desktop apps or another network.";
  const listing = slot((/** @type {Machine[]} */ machines) =>
    machines.length ? table("Machines", COLUMNS, machines) : empty("screen", "No machines yet", advice),
  );
  await keepLooking(signal, async () =>
    listing.show((await Promise.all([all("/machines"), all("/pools")])).flat()),
  );
  return [
    header("Machines", {
      about: "Computers that tools can run on, alone or in pools.",
      actions: hasRole(me, "maker") && button("Add a machine", add, { look: "primary", icon: "plus" }),
    }),
    card("", listing),
  ];
}
