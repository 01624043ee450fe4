// One more line on a delivery: a blank copy of the first, under the next number.
document.getElementById("another").addEventListener("click", (event) => {
  const lines = document.getElementById("lines");
  const number = lines.children.length;
  const line = lines.firstElementChild.cloneNode(true);
  line.querySelectorAll(".errorlist, [data-asked]").forEach((each) => each.remove());
  for (const input of line.querySelectorAll("input")) {
    input.name = input.name.replace(/0$/, number);
    input.id = input.previousElementSibling.htmlFor = `id_${input.name}`;
    input.value = "";
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-describedby");
  }
  lines.append(line);
  line.querySelector("input").focus();
  event.target.hidden = number + 1 >= Number(lines.dataset.most);
});

for (const guess of document.querySelectorAll("[data-fills]")) {
  guess.addEventListener("click", () => {
    const input = document.getElementById(guess.dataset.fills);
    input.value = guess.textContent;
    input.removeAttribute("aria-invalid");
    input.parentElement.querySelector(".errorlist").remove();
    guess.parentElement.remove();
  });
}
