// Web pages by libxml2, and Markdown by md4c, which turns it into a page.
#include <libxml/HTMLparser.h>
#include <md4c-html.h>

#include <memory>

#include "draft/markup/blocks.hpp"
#include "draft/text.hpp"

namespace lockstep::draft {
namespace {

std::string_view view_of(const xmlChar* text) { return text ? reinterpret_cast<const char*>(text) : ""; }

std::string_view attribute(const xmlNode* node, std::string_view name) {
  for (const xmlAttr* entry = node->properties; entry; entry = entry->next) {
    if (view_of(entry->name) == name && entry->children) return view_of(entry->children->content);
  }
  return "";
}

bool is_among(std::string_view word, std::string_view list) {
  for (size_t at = list.find(word); at != std::string_view::npos && !word.empty();
       at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || is_blank(list[at - 1])) && (end == list.size() || is_blank(list[end]))) return true;
  }
  return false;
}

bool has_class(const xmlNode* node, std::string_view name) {
  return is_among(name, attribute(node, "class"));
}

/// The first element below `node` for which `wanted` holds. libxml2 limits the depth.
template <class Test>
const xmlNode* find_element(const xmlNode* node, const Test& wanted) {
  for (const xmlNode* child = node->children; child; child = child->next) {
    if (child->type != XML_ELEMENT_NODE) continue;
    if (wanted(child)) return child;
    if (const xmlNode* found = find_element(child, wanted)) return found;
  }
  return nullptr;
}

/// Its text, with indices and powers as TeX has them.
void append_content(const xmlNode* node, std::string& out) {
  if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) out += view_of(node->content);
  if (node->type != XML_ELEMENT_NODE) return;
  const std::string_view tag = view_of(node->name);
  const bool is_script = is_among(tag, "msub msup msubsup");
  if (tag == "sub" || tag == "sup") out += tag == "sub" ? "_{" : "^{";
  int part = 0;
  for (const xmlNode* child = node->children; child; child = child->next) {
    const bool is_raised = is_script && child->type == XML_ELEMENT_NODE && part++ > 0;
    if (is_raised) out += tag != "msup" && part == 2 ? "_{" : "^{";
    append_content(child, out);
    if (is_raised) out += '}';
  }
  if (tag == "sub" || tag == "sup") out += '}';
}

std::string content_of(const xmlNode* node) {
  std::string out;
  append_content(node, out);
  return out;
}

class PageReader {
 public:
  Blocks read(const xmlNode* document) {
    has_english_ = find_element(document, [](const xmlNode* node) { return has_class(node, "lang-en"); });
    const xmlNode* part = find_element(document, [](const xmlNode* node) {
      return has_class(node, "problem-statement") || has_class(node, "problembody") ||
             attribute(node, "id") == "task-statement";
    });
    if (part) {
      const std::string page = join(words_of(content_of(xmlDocGetRootElement(document->doc))), " ");
      const Match limits =
          search(R"((?i)(?:cpu )?time limit:? ?[\d.]+ ?\w+[ /]*memory limit:? ?\d+ ?\w+)", page);
      if (limits) blocks_.push_back({.text = limits[0]});
    }
    visit_children(part ? part : document);
    end_block();
    return std::move(blocks_);
  }

 private:
  void visit_children(const xmlNode* node) {
    for (const xmlNode* child = node->children; child; child = child->next) {
      if (child->type == XML_TEXT_NODE) text_ += view_of(child->content);
      if (child->type == XML_ELEMENT_NODE && !is_skipped(child) && !visit_inline(child)) visit_block(child);
    }
  }

  /// Navigation, the other language, and the drawn form of a formula whose source stands beside it.
  bool is_skipped(const xmlNode* node) const {
    const std::string_view tag = view_of(node->name);
    if (tag == "script") return !attribute(node, "type").starts_with("math/tex");
    const std::string_view classes = attribute(node, "class");
    return is_among(tag, "head style nav footer button select textarea noscript svg template form") ||
           (classes.starts_with("MathJax") && tag != "mjx-container") || has_class(node, "btn") ||
           has_class(node, "div-btn-copy") || has_class(node, "input-output-copier") ||
           (has_english_ && has_class(node, "lang-ja"));
  }

  bool visit_inline(const xmlNode* node) {
    const std::string_view tag = view_of(node->name);
    if (is_among(tag, "var x-equation script math mjx-container") || has_class(node, "katex") ||
        has_class(node, "tex-span")) {
      const xmlNode* source =
          find_element(node, [](const xmlNode* inner) { return view_of(inner->name) == "annotation"; });
      text_ += concat("$", replace(R"(\$|\\[()]|\n)", content_of(source ? source : node), " "), "$");
    } else if (!verbatim_ && (is_among(tag, "code tt kbd samp") || has_class(node, "tex-font-style-tt"))) {
      const std::string code = content_of(node);
      text_ += has(R"(\$.+\$)", code) ? code : as_code(code);
    } else if (tag == "sub" || tag == "sup") {
      text_ += content_of(node);
    } else if (tag == "br") {
      text_ += verbatim_ ? "\n" : " ";
    } else {
      return false;
    }
    return true;
  }

  void visit_block(const xmlNode* node) {
    const std::string_view tag = view_of(node->name);
    const bool is_heading =
        is_among(tag, "h1 h2 h3 h4 h5 h6") || has_class(node, "section-title") || has_class(node, "title");
    const bool is_list = tag == "ul" || tag == "ol";
    if (!is_heading && !is_list &&
        !is_among(tag, "p div pre blockquote li section table tr td th center details summary dt dd")) {
      visit_children(node);
    } else if (verbatim_) {
      visit_children(node);
      if (!text_.ends_with('\n')) text_ += '\n';
    } else if (tag == "pre" ||
               (tag == "blockquote" && !has(R"([a-z]{2} [a-z]{2,} [a-z])", content_of(node)))) {
      visit_verbatim(node);
    } else {
      end_block();
      depth_ += is_list;
      if (has_class(node, "input-specification")) blocks_.push_back({Block::Kind::heading, "Input"});
      if (has_class(node, "output-specification")) blocks_.push_back({Block::Kind::heading, "Output"});
      if (has_class(node, "property-title")) return void(text_ = content_of(node) + " ");
      visit_children(node);
      end_block(is_heading ? Block::Kind::heading : Block::Kind::paragraph);
      depth_ -= is_list;
    }
  }

  void visit_verbatim(const xmlNode* node) {
    end_block();
    verbatim_ = true;
    visit_children(node);
    verbatim_ = false;
    const xmlNode* code =
        find_element(node, [](const xmlNode* inner) { return view_of(inner->name) == "code"; });
    const std::string label = code ? replace("^language-", std::string(attribute(code, "class")), "") : "";
    blocks_.push_back({Block::Kind::verbatim, std::exchange(text_, ""), label, depth_});
  }

  void end_block(Block::Kind kind = Block::Kind::paragraph) {
    std::string text = join(words_of(std::exchange(text_, "")), " ");
    if (text.empty()) return;
    if (section_titled(text) != Section::other && depth_ == 0) kind = Block::Kind::heading;
    blocks_.push_back({kind, std::move(text), "", depth_});
  }

  Blocks blocks_;
  std::string text_;
  int depth_ = 0;
  bool verbatim_ = false;
  bool has_english_ = false;
};

}  // namespace

Blocks read_html(std::string_view text) {
  constexpr int kOptions = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                           HTML_PARSE_IGNORE_ENC;
  const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document(
      htmlReadMemory(text.data(), static_cast<int>(text.size()), nullptr, "UTF-8", kOptions), xmlFreeDoc);
  if (!document || !xmlDocGetRootElement(document.get())) return {};
  return PageReader().read(reinterpret_cast<const xmlNode*>(document.get()));
}

Blocks read_markdown(std::string_view text) {
  const std::string source = replace_text(text, "$$$", "$");
  std::string page;
  const auto append = [](const MD_CHAR* part, MD_SIZE size, void* out) {
    static_cast<std::string*>(out)->append(part, size);
  };
  md_html(source.data(), source.size(), append, &page, MD_FLAG_LATEXMATHSPANS | MD_FLAG_TABLES, 0);
  return read_html(page);
}

}  // namespace lockstep::draft
