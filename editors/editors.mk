# The editor clients. What these targets install goes to editors/.tools and editors/vscode/node_modules, except
# Chromium. They need npm; the tests and the Lua check also need micromamba.
TOOLS := editors/.tools
VSIX := editors/vscode/onword.vsix
NODE_MODULES := editors/vscode/node_modules/.package-lock.json
NPM := npm --prefix editors/vscode

PACKAGE_nvim-0.12 := nvim=0.12.2
PACKAGE_nvim-0.11 := nvim=0.11.7
PACKAGE_code-server := code-server=4.114.0
PACKAGE_stylua := stylua=2.5.2

.PHONY: vsix test-editors lint-editors chromium

vsix: $(VSIX)

# ONWORD_PROGRAM=/path/to/onword tests another installation of the server.
test-editors: $(VSIX) $(foreach tool,python nvim-0.12 nvim-0.11 code-server,$(TOOLS)/$(tool)/.ready) chromium
	PYTHONPATH=tests/editors:$(TOOLS)/python $(BIN)/pytest -q tests/editors $(PYTEST_ARGS)

lint-editors: $(NODE_MODULES) $(TOOLS)/stylua/.ready
	$(NPM) run --silent lint
	$(TOOLS)/stylua/bin/stylua --check --config-path editors/neovim/stylua.toml editors/neovim

$(VSIX): $(NODE_MODULES) $(wildcard editors/vscode/src/* editors/vscode/README.md editors/vscode/.vscodeignore)
	mkdir -p editors/vscode/dist
	cp LICENSE editors/vscode/dist/LICENSE.txt
	cp editors/vscode/node_modules/vscode-languageclient/License.txt editors/vscode/dist/LICENSE-languageclient.txt
	$(NPM) run --silent package

$(NODE_MODULES): editors/vscode/package.json editors/vscode/package-lock.json
	$(NPM) ci

$(TOOLS)/python/.ready: editors/requirements.txt $(READY)
	rm -rf $(@D)
	$(BIN)/pip install --quiet --target $(@D) --requirement $<
	touch $@

$(TOOLS)/%/.ready:
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix $(abspath $(@D)) --channel conda-forge $(PACKAGE_$*)
	touch $@

chromium:
	@command -v chromium >/dev/null || { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; }
