// One blocking call from C++, with the client and the outcome held by smart pointers.
#include <weir/bus.h>

#include <iostream>
#include <memory>
#include <string_view>

int main(int argc, char **argv) {
    if (argc != 4) {
        std::cerr << "usage: " << argv[0] << " BROKER SERVICE TEXT\n";
        return 2;
    }
    weir_options options{};
    options.broker = argv[1];
    weir_bus *opened = nullptr;
    if (weir_open(&options, &opened) != WEIR_OK) {
        std::cerr << weir_last_error() << '\n';
        return 1;
    }
    std::unique_ptr<weir_bus, decltype(&weir_close)> bus(opened, weir_close);

    weir_frame text = weir_text(argv[3]);
    weir_request request{argv[2], &text, 1, 30000, false};
    weir_outcome *ended = nullptr;
    if (weir_call(bus.get(), &request, &ended) != WEIR_OK) {
        std::cerr << weir_last_error() << '\n';
        return 1;
    }
    std::unique_ptr<weir_outcome, decltype(&weir_outcome_free)> outcome(ended, weir_outcome_free);

    if (outcome->reason != WEIR_REPLIED) {
        std::cerr << weir_reason_name(outcome->reason) << ": " << outcome->text << '\n';
        return 1;
    }
    std::cout << std::string_view(static_cast<const char *>(outcome->frames[0].data), outcome->frames[0].size) << '\n';
}
