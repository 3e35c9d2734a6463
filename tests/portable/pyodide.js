// Runs a Python script under Pyodide: node pyodide.js PROJECT SCRIPT FILE
const fs = require("fs");
const { loadPyodide } = require("pyodide");

const [project, script, file] = process.argv.slice(2);
loadPyodide()
  .then((pyodide) => {
    pyodide.FS.mkdir("/project");
    pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: project }, "/project");
    pyodide.FS.writeFile("/input", fs.readFileSync(file));
    pyodide.runPython(`
import sys
sys.dont_write_bytecode = True
sys.path[:0] = ["/project", "/project/docs"]
sys.argv = ["script", "/input"]`);
    pyodide.runPython(fs.readFileSync(script, "utf8"));
  })
  .catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
