#include "cli/cli.h"

const Command command_advise = {"advise", "", "", "", NULL};
