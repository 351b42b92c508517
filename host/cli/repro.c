#include "cli/cli.h"

const Command command_repro = {"repro"};
