#pragma once

#include "program/reading/launches.h"

namespace warplens::host {

/// Follows host statements far enough to know the constants, sizes and initial values at each launch.
/// Whatever it does not follow makes a guess of each value that it touches. It stops after a fixed amount of work.
class Walker final : public NameLookup {
public:
    Walker(const SourceSet& sources, const std::map<std::string, std::string>& defines, const GuessedInputs& inputs);

    /// From main, then through any function with a launch that main did not reach.
    std::vector<LaunchSite> run();
    [[nodiscard]] size_t inputs_read() const { return inputs_; }

    Value look_up(const std::string& name) override;
    Value call(const std::string& name, const std::vector<WordSpan>& arguments) override;
    std::optional<double> size_of_type(WordSpan type) override;

private:
    struct Function {
        Words parameters;
        Words body;
        bool visited = false;
    };
    struct Frame {
        Value variables;
        std::optional<Value> returned;
        bool may_have_returned = false;
        /// The variables that inner scopes hide, with what they held.
        std::vector<std::pair<std::string, Value>> hidden;
    };

    // walker.cpp: control flow.
    void add_declaration(const Declaration& declaration, Words words, Words parameters, Words body);
    void walk(WordSpan statements);
    /// Each takes the words from the statement's start, and returns how many it has.
    size_t walk_statement(WordSpan words, bool skip = false);
    size_t walk_if(WordSpan words, bool skip);
    size_t walk_loop(WordSpan words, bool skip);
    void walk_uncertain(WordSpan statements);
    size_t walk_do(WordSpan words, bool skip);
    void leave_scope(size_t hidden_before);
    void repeat(const std::vector<WordSpan>& header, WordSpan body);
    Value enter(Function& function, const std::vector<WordSpan>& arguments);

    // statements.cpp: the effect of one statement.
    void read_statement(WordSpan words);
    void apply_statement(WordSpan words);
    void read_launch(WordSpan words, size_t open);
    void declare(WordSpan type, WordSpan declarator);
    void declare_array(Value& variable, WordSpan declarator, WordSpan initialiser);
    void assign(WordSpan target, const std::string& sign, WordSpan expression);
    Value value_of(WordSpan expression);
    Value allocated_by_new(WordSpan expression);
    Value& variable(const std::string& name);
    void set_element_type(Value& pointer);
    std::string resolved_type(WordSpan type);

    // doubts.cpp: what is not followed.
    void doubt(const std::string& name);
    /// Whether the words lie too deep to follow without filling the stack. If so, all that they name is doubted.
    bool gives_up_on(WordSpan words);
    void doubt_side_effects(WordSpan words);
    void doubt_arguments(const std::string& function, const std::vector<WordSpan>& arguments);
    /// A stand-in for a number that the program reads from its user.
    Value guess_input();
    void read_input(const std::string& name);

    std::map<std::string, Function> functions_;
    std::map<std::string, Words> aliases_;
    std::map<std::string, std::vector<std::pair<std::string, double>>> structs_;  ///< Each member's name and bytes.
    std::list<Frame> frames_{1};                                                  ///< The globals first.
    std::map<std::string, Value> symbols_;
    std::vector<LaunchSite> launches_;
    /// Each allocation that a launch was passed, and its snapshot from then.
    std::vector<std::pair<std::shared_ptr<Memory>, std::shared_ptr<Memory>>> launched_memory_;
    int uncertain_ = 0;       ///< Above 0 inside code that may or may not run.
    bool saw_guess_ = false;  ///< In the expression that is being evaluated.
    GuessedInputs guessed_inputs_;
    size_t inputs_ = 0;
    int nesting_ = 0;
    int loops_ = 0;
    u64 iterations_ = 0;  ///< Since the outermost loop began.
    u64 work_ = 0;
    std::set<std::string> assigned_in_loop_;
    std::set<std::shared_ptr<Memory>> filled_in_loop_;
};

}  // namespace warplens::host
