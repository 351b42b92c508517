#include "cli/cli.h"

const Command command_report = {"report"};
