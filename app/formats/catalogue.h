#pragma once

#include "base/message.h"

namespace warplens {

/// The languages, by code and by their own name for themselves.
const std::map<std::string, std::string>& languages();

/// The code of the first of `chosen` and the locale that names a language of ours; "en" when neither does.
std::string language_for(const std::string& chosen);

/// A file of assets/text. Throws InputError.
Catalogue load_catalogue(const std::string& code);

/// From now on, every Message is put into that language.
void use_language(const std::string& code);

}  // namespace warplens
