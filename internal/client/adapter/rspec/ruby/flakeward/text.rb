# frozen_string_literal: true

module FlakewardAdapter
  # The little JSON that the protocol needs. Requiring the json gem would add methods to every object,
  # and could activate a version other than the one in the user's Gemfile.
  module Text
    SPECIAL = /["\\\x00-\x1f]/.freeze
    BYTES = [Encoding::BINARY, Encoding::US_ASCII].freeze

    module_function

    # @param text [String] in any encoding, valid or not
    # @return [String]
    def utf8(text)
      return text if text.ascii_only? || (text.encoding == Encoding::UTF_8 && text.valid_encoding?)
      return text.dup.force_encoding(Encoding::UTF_8).scrub if BYTES.include?(text.encoding)

      text.encode(Encoding::UTF_8, invalid: :replace, undef: :replace).scrub
    end

    # @param text [String]
    # @return [String] the inside of a JSON string
    def escape(text)
      text = utf8(text)
      SPECIAL.match?(text) ? text.gsub(SPECIAL) { |character| format('\u%04x', character.ord) } : text
    end

    # @param texts [Array<String>]
    # @return [Boolean] whether all are in UTF-8, with no control characters
    def printable?(texts)
      all = texts.join
      utf8(all).equal?(all) && all.count("\x00-\x1f").zero?
    rescue Encoding::CompatibilityError
      false
    end

    # @param texts [Array<String>] at least one, all printable
    # @return [String] a JSON list
    def list(texts)
      inside = texts.join('","')
      inside = texts.map { |text| escape(text) }.join('","') if inside.count('"\\') > 2 * (texts.size - 1)
      %(["#{inside}"])
    end

    # @param numbers [Array<Integer>] at least one
    # @return [String] a JSON list
    def integers(numbers)
      format("[#{'%d,' * (numbers.size - 1)}%d]", *numbers)
    end

    # @param texts [Hash{Symbol => String}]
    # @return [String] the inside of a JSON object
    def fields(texts)
      texts.map { |name, text| %("#{name}":"#{escape(text)}") }.join(',')
    end

    # @param texts [Hash{Symbol => String}]
    # @return [String] a JSON object
    def object(texts)
      "{#{fields(texts)}}"
    end
  end
end
