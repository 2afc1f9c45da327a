// nlds-video: evaluates, trains and applies libnlds on video files.
#include "commands/commands.hpp"
#include "common/text.hpp"
#include "reader/walk.hpp"

#include <nlds/nlds.hpp>

int main(int count, char **arguments)
{
    try {
        video::set_up_libraries();
        const std::vector<video::Command> commands = {
            video::evaluate_command(), video::train_command(), video::predict_command(),
            video::scan_command(),     video::info_command(),
        };
        return video::run_command_line(commands, count, arguments);
    } catch (const video::UsageError &mistake) {
        video::tell(std::string(mistake.what()) + "; see nlds-video --help");
        return 2;
    } catch (const nlds::error &failure) {
        video::tell(video::printable(failure.what()));
    } catch (const std::bad_alloc &) {
        video::tell("out of memory");
    } catch (const std::exception &failure) {
        video::tell(failure.what());
    }
    return 1;
}
