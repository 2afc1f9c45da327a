// Each command has a file of its own, with its flags.
#ifndef VIDEO_COMMANDS_HPP
#define VIDEO_COMMANDS_HPP

#include "commands/command_line.hpp"

namespace video
{

Command evaluate_command();
Command train_command();
Command predict_command();
Command scan_command();
Command embed_command();
Command similar_command();
Command info_command();

} // namespace video

#endif
